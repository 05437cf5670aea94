import { readFileSync } from "node:fs";
import type { Cost } from "../harness/rows.ts";
import type { Viewer } from "./hosts.ts";

const SAMPLE_INTERVAL = 25;

const inspect = ({ frame }: Viewer) => frame.page().context().newCDPSession(frame.page());

/** A tab's objects and buffers, after a full collection. */
export async function retainedBytes(tab: Viewer): Promise<number> {
  const page = await inspect(tab);
  await page.send("HeapProfiler.collectGarbage");
  const heap = await page.send("Runtime.getHeapUsage");
  return heap.usedSize + heap.embedderHeapUsedSize + heap.backingStorageSize;
}

/** The CPU time of a tab's main thread during `work`, and its tasks of over 50 ms. */
export async function mainThreadDuring(tab: Viewer, work: () => Promise<unknown>) {
  const page = await inspect(tab);
  await page.send("Performance.enable");
  async function cpu(): Promise<number> {
    const { metrics } = await page.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "ThreadTime")!.value * 1000;
  }
  const tasks = await tab.frame.evaluateHandle(() => {
    const seen: PerformanceEntry[] = [];
    const observer = new PerformanceObserver((list) => seen.push(...list.getEntries()));
    observer.observe({ type: "longtask" });
    return { count: () => seen.length + observer.takeRecords().length };
  });
  const before = await cpu();
  await work();
  return { ms: (await cpu()) - before, longTasks: await tasks.evaluate(({ count }) => count()) };
}

function residentBytes(pid: number): number {
  try {
    return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))![1]) * 1024;
  } catch {
    // The process has ended, or this is not Linux.
    return 0;
  }
}

/** Adds to a measurement the most memory that the browser's largest page held meanwhile. */
export async function withPeak({ browser }: Viewer, measure: () => Promise<number>): Promise<Cost> {
  const system = await browser.newBrowserCDPSession();
  const { processInfo } = await system.send("SystemInfo.getProcessInfo");
  const pages = processInfo.filter(({ type }) => type === "renderer");
  let peakBytes = 0;
  const sample = () =>
    (peakBytes = Math.max(peakBytes, ...pages.map(({ id }) => residentBytes(id))));
  const timer = setInterval(sample, SAMPLE_INTERVAL);
  const ms = await measure().finally(() => clearInterval(timer));
  return { ms, peakBytes: sample() };
}

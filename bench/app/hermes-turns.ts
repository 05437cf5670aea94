import { readdirSync, readFileSync } from "node:fs";

/** The part of e2e/react-native/support/hermes.ts that is used here. */
export interface Vm {
  child: { pid: number };
  call(name: string, ...args: unknown[]): void;
  on(name: "request", listener: (request: { turnEnded?: true }) => void): void;
}

/** A thread's CPU time so far, in milliseconds. */
export const cpuOf = (pid: number, thread: number | string = pid) =>
  parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, "utf8")) / 1e6;

/**
 * From now on gives the VM one turn at a time, and times it as in-node.ts does. Its own clock would
 * count other programs' time, and the wait for this process to read what it prints.
 * Returns the function that gives the longest.
 */
export function watchTurns(vm: Vm): () => Promise<number> {
  const { pid } = vm.child;
  const cpuNow = () =>
    readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + cpuOf(pid, thread), 0);
  const call = vm.call.bind(vm);
  let onEnd = () => {};
  vm.on("request", ({ turnEnded }) => turnEnded && onEnd());

  let longest = Promise.resolve(0);
  vm.call = (...args) => {
    longest = longest.then(async (before) => {
      const [wall, cpu] = [performance.now(), cpuNow()];
      call(...args);
      call("native.ask", { turnEnded: true });
      await new Promise<void>((resolve) => (onEnd = resolve));
      return Math.max(before, Math.min(performance.now() - wall, cpuNow() - cpu));
    });
    // A turn may still be queued when the VM is stopped.
    longest.catch(() => {});
  };
  return () => longest;
}

import type { Locator } from "playwright-core";

/** Something on screen: an element that is there, whose text matches or has changed, or is gone. */
export interface Sign {
  selector: string;
  text?: string;
  changed?: boolean;
  gone?: boolean;
}

/**
 * Runs in the page. Notes when the next input comes, and when each list of signs is first painted
 * after it. Times are milliseconds since 1970, to compare with other processes.
 */
function watch(root: Element, { stages, needsInput }: { stages: Sign[][]; needsInput: boolean }) {
  const epoch = (time: number) => performance.timeOrigin + time;
  const textOf = (selector: string) => root.querySelector(selector)?.textContent;
  const before = new Map(stages.flat().map(({ selector }) => [selector, textOf(selector)]));
  const holds = ({ selector, text = "", changed, gone }: Sign) => {
    const now = textOf(selector);
    if (now === undefined) return gone;
    return !gone && new RegExp(text).test(now) && (!changed || now !== before.get(selector));
  };

  // A resize is reported in the frame that draws it, and a message posted then follows the paint.
  const paint = () =>
    new Promise<number>((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(epoch(performance.now()));
      const frame = new ResizeObserver(() => {
        frame.disconnect();
        port2.postMessage(0);
      });
      frame.observe(root);
    });

  let input: number | undefined;
  const listening = new AbortController();
  for (const type of ["pointerdown", "keydown", "input", "change"]) {
    const note = (event: Event) => (input ??= epoch(event.timeStamp));
    addEventListener(type, note, { capture: true, signal: listening.signal });
  }

  const shown = (signs: Sign[]) =>
    new Promise<number>((resolve) => {
      const check = () => {
        if ((needsInput && input === undefined) || !signs.every(holds)) return;
        changes.disconnect();
        resolve(paint());
      };
      const changes = new MutationObserver(check);
      changes.observe(root, {
        subtree: true,
        childList: true,
        characterData: true,
        attributes: true,
      });
      check();
    });

  return {
    result: Promise.all(stages.map(shown)).then((painted) => {
      listening.abort();
      return { input, painted };
    }),
  };
}

async function observe(root: Locator, stages: Sign[][], needsInput: boolean, act: () => unknown) {
  const handle = await root.evaluateHandle(watch, { stages, needsInput });
  await act();
  const seen = await handle.evaluate(({ result }) => result);
  await handle.dispose();
  return seen;
}

/** Milliseconds from the input that `act` gives until each list of signs is painted. */
export async function inputToPaint<Stages extends Sign[][]>(
  root: Locator,
  act: () => Promise<unknown>,
  ...stages: Stages
) {
  const { input, painted } = await observe(root, stages, true, act);
  return painted.map((time) => time - input!) as { [Index in keyof Stages]: number };
}

export const now = () => performance.timeOrigin + performance.now();

/** Milliseconds from something that happens outside the page until these signs are painted. */
export async function causeToPaint(root: Locator, cause: () => unknown, signs: Sign[]) {
  let start = 0;
  const { painted } = await observe(root, [signs], false, () => ((start = now()), cause()));
  return painted[0]! - start;
}

/** When the input that `act` gives reached the page. */
export async function inputTime(root: Locator, act: () => Promise<unknown>): Promise<number> {
  return (await observe(root, [[]], true, act)).input!;
}

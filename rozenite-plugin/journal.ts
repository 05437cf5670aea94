/** Characters of frames kept across reloads of the app. */
const JOURNAL_CHARS = 64 * 1024 * 1024;

const LOADS = Symbol.for("agui-inspector.loads");

export interface Journal {
  /** What earlier panels received, oldest first. */
  earlier: string[];
  add(frame: string): void;
}

/**
 * Rozenite destroys its panels whenever the app reloads, and with no hub the panel held the only
 * copy of the session. So what it receives is also kept in `keeper`, the DevTools window.
 */
export function openJournal(
  keeper: { Array: ArrayConstructor; [LOADS]?: string[][] },
  limit = JOURNAL_CHARS,
): Journal {
  // Arrays made here would keep this whole panel in memory after it has gone.
  const loads = (keeper[LOADS] ??= new keeper.Array<string[]>());
  const earlier = Array.from(loads).flat();
  const current = new keeper.Array<string>();
  loads.push(current);
  let chars = countChars(earlier);
  return {
    earlier,
    add(frame) {
      if (chars > limit) return;
      chars += frame.length;
      while (chars > limit && loads[0] !== current) chars -= countChars(loads.shift()!);
      // A session that is too large by itself keeps its start.
      if (chars <= limit) current.push(frame);
    },
  };
}

const countChars = (frames: string[]) => frames.reduce((sum, frame) => sum + frame.length, 0);

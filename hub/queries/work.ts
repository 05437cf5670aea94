import { formatBytes, formatPercent } from "../../shared/model/format.ts";
import type { Input } from "./input.ts";

/** Work that is shorter than this shows no progress. */
export const PATIENCE = 500;

/** How far a query has come, for whoever shows that, and the signal that cancels it. */
export class Work {
  describe = () => "Working";

  constructor(readonly signal?: AbortSignal) {}

  /** The same input, whose reading shows here under this name. */
  reading(input: Input, name: string): Input {
    let read = 0;
    const describe = () =>
      `${input.bytes ? formatPercent(read / input.bytes) : formatBytes(read)} of ${name}`;
    const begin = () => ((read = 0), (this.describe = describe));
    async function* chunks() {
      begin();
      for await (const chunk of input.chunks()) {
        read += chunk.length;
        yield chunk;
      }
    }
    return { ...input, chunks };
  }

  /** Begins a step, such as "the export". Returns the options for the function that does it. */
  step(name: string) {
    let done = 0;
    this.describe = () => `${formatPercent(done)} of ${name}`;
    return { signal: this.signal, onProgress: (fraction: number) => void (done = fraction) };
  }
}

import { useEffect, useReducer } from "react";
import { Slices } from "../../model/slices.ts";
import { useInspector } from "../context.ts";
import { oncePerFrame } from "../store/once-per-frame.ts";

interface Scanner {
  scan(slices: Slices): boolean;
}

/** Keeps `scanner` up with the session, in slices. The number that it returns then changes. */
export function useScan(scanner: Scanner): number {
  const revision = useInspector((state) => state.revision);
  const [version, advance] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    let wanted = true;
    const advanceSoon = oncePerFrame(advance);
    async function catchUp(): Promise<void> {
      const slices = new Slices();
      for (let done = false; !done; await slices.pause()) {
        if (!wanted) return;
        done = scanner.scan(slices);
        advanceSoon();
      }
    }
    void catchUp();
    return () => void (wanted = false);
  }, [scanner, revision]);
  return version;
}

import { useEffect, useState } from "react";
import { useHost } from "../context.ts";

/** From here on, a frame's worth of new records hardly moves a bar. */
const MANY_RECORDS = 2000;
const REDRAW_MS = 200;

/** The store's `revision`, taken only a few times a second once there is much to draw. */
export function useSlowRevision(): number {
  const { store } = useHost();
  const [revision, setRevision] = useState(store.getState().revision);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    function take(): void {
      clearTimeout(timer);
      timer = undefined;
      setRevision(store.getState().revision);
    }
    const stop = store.subscribe((now, before) => {
      if (now.revision === before.revision) return;
      if ((now.session?.log.count ?? 0) < MANY_RECORDS) take();
      else timer ??= setTimeout(take, REDRAW_MS);
    });
    return () => (stop(), clearTimeout(timer));
  }, [store]);
  return revision;
}

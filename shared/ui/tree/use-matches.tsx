import { ChevronDown, ChevronUp } from "lucide-react";
import { useEffectEvent, useLayoutEffect, useMemo, useState } from "react";
import type { Pattern } from "../../model/filter/pattern.ts";
import { formatCount } from "../../model/format.ts";
import { IconButton } from "../controls/IconButton.tsx";
import { findMatches } from "./find-matches.ts";
import type { Children } from "./node.ts";

/** Has a tree go to the filter's first match, and again whenever `seq` changes. */
export interface Finding {
  seq: number;
  /** In a text, the offset to look from. */
  from?: number;
}

/** Returns the controls that step through the matches of one tree, if it has several. */
export function useMatches(
  top: Children | undefined,
  patterns: readonly Pattern[],
  finding: Finding | undefined,
  reveal: (keys: string[]) => void,
) {
  const isOn = finding !== undefined;
  const { seq, from = 0 } = finding ?? {};
  const hits = useMemo(
    () => (top && isOn ? findMatches(top, patterns) : []),
    [top, isOn, patterns],
  );
  const [stepped, setStepped] = useState({ patterns, seq, from, by: 0 });
  const isSame = stepped.patterns === patterns && stepped.seq === seq && stepped.from === from;
  const by = isSame ? stepped.by : 0;
  const first = Math.max(
    0,
    hits.findIndex(({ end }) => end === undefined || end > from),
  );
  const at = (((first + by) % hits.length) + hits.length) % hits.length;
  const keys = hits[at]?.keys;

  const show = useEffectEvent(() => keys && reveal(keys));
  const place = keys?.join("\n");
  useLayoutEffect(() => void show(), [place, patterns, seq, from]);

  if (hits.length < 2) return null;
  const step = (more: number) => () => setStepped({ patterns, seq, from, by: by + more });
  return (
    <>
      <span className="muted">
        {formatCount(at + 1)} of {formatCount(hits.length)}
      </span>
      <IconButton icon={ChevronUp} label="Previous match in this record" onClick={step(-1)} />
      <IconButton icon={ChevronDown} label="Next match in this record" onClick={step(1)} />
    </>
  );
}

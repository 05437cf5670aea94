import type { Json } from "../../protocol/json.ts";
import { isContainer } from "../json/containers.ts";
import { bisect } from "../log/bisect.ts";
import type { Session } from "../session.ts";
import type { Span } from "../timeline/span.ts";
import { firstMatchesIn, matchesIn, within } from "./matches.ts";
import type { TextRange } from "./matches.ts";
import type { Pattern } from "./pattern.ts";

/** A short piece of a text, on one line, and the matches in it. */
export interface Excerpt {
  text: string;
  ranges: TextRange[];
}

const LEAD_CHARS = 24;
const EXCERPT_CHARS = 160;

export function excerptAround(
  whole: string,
  ranges: readonly TextRange[],
  [start]: TextRange,
  length = EXCERPT_CHARS,
): Excerpt {
  const cutAt = (offset: number) => offset - Number(/[\udc00-\udfff]/.test(whole.charAt(offset)));
  const from = start > 2 * LEAD_CHARS ? cutAt(start - LEAD_CHARS) : 0;
  const to = cutAt(from + length);
  const lead = from > 0 ? "…" : "";
  return {
    text: lead + whole.slice(from, to).replace(/[\r\n]/g, "↵") + (to < whole.length ? "…" : ""),
    ranges: within(ranges, from, to).map(([a, b]) => [a + lead.length, b + lead.length]),
  };
}

/** Where one token stands in the text of its message. */
export function tokenRange(span: Span, seq: number): TextRange {
  const tokens = span.tokens!;
  const position = bisect(tokens.seqs.length, (at) => tokens.seqs[at]! >= seq);
  return [tokens.offsetOf(position), tokens.offsetOf(position + 1)];
}

/** The text around the match that a token is part of. */
export function excerptAtToken(span: Span, seq: number, patterns: readonly Pattern[]) {
  const { text } = span.tokens!;
  const [start, end] = tokenRange(span, seq);
  const ranges = matchesIn(text, patterns);
  const match = ranges[bisect(ranges.length, (at) => ranges[at]![1] > start)];
  return match && match[0] < end ? excerptAround(text, ranges, match) : undefined;
}

/** The text around the first match in a record: in a value, or else in its JSON. */
function excerptInRecord({ log }: Session, seq: number, patterns: readonly Pattern[]) {
  const { data, json } = log.record(seq);
  const inText = (text: string) => {
    const ranges = firstMatchesIn(text, patterns, EXCERPT_CHARS);
    return ranges[0] && excerptAround(text, ranges, ranges[0]);
  };
  const pending = [data as Json];
  for (let value; (value = pending.pop()) !== undefined;) {
    const found = typeof value === "string" && value !== log.label(seq).type && inText(value);
    if (found) return found;
    if (isContainer(value)) for (const part of Object.values(value).reverse()) pending.push(part);
  }
  return matchesIn(log.label(seq).type, patterns).length > 0 ? undefined : inText(json);
}

/** Where a record has what was searched for, unless its summary already shows that. */
export function excerptBeyond(
  summary: string,
  session: Session,
  seq: number,
  patterns: readonly Pattern[],
): Excerpt | undefined {
  if (patterns.length === 0) return undefined;
  const span = session.spans.ofToken(seq);
  const inMessage = span && excerptAtToken(span, seq, patterns);
  if (inMessage) return inMessage;
  const [shown] = matchesIn(summary, patterns);
  const isInView = shown && shown[0] <= 2 * LEAD_CHARS;
  return isInView ? undefined : excerptInRecord(session, seq, patterns);
}

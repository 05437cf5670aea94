import { useMemo } from "react";
import type { Span } from "../../model/timeline/span.ts";
import type { Json } from "../../protocol/json.ts";
import { useSession } from "../context.ts";
import { jsonInside, jsonRoots, textRoots } from "../tree/json-nodes.ts";
import { Tree } from "../tree/Tree.tsx";
import { CallLinks } from "./CallLinks.tsx";
import type { TabProps } from "./tab.ts";

function JsonTree({ label, value }: { label: string; value: Json }) {
  const roots = useMemo(() => jsonRoots(value), [value]);
  return <Tree label={label} roots={roots} whole={value} />;
}

function Text({ label, text }: { label: string; text: string }) {
  const roots = useMemo(() => textRoots(text), [text]);
  return <Tree label={label} roots={roots} whole={text} />;
}

/** What a row of tokens adds up to. */
function Assembled({ span }: { span: Span }) {
  const { text } = span.tokens!;
  const isTool = span.kind === "tool";
  const parsed = useMemo(() => (isTool ? jsonInside(text) : undefined), [isTool, text]);
  return parsed ? <JsonTree label="Arguments" value={parsed} /> : <Text label="Text" text={text} />;
}

function RecordData({ seq }: { seq: number }) {
  const { log } = useSession();
  const data = useMemo(() => log.record(seq).data as Json, [log, seq]);
  return <JsonTree label="Record" value={data} />;
}

export function RecordTab({ selection: { seq, tokens } }: TabProps) {
  useSession();
  if (tokens) return <Assembled span={tokens.span} />;
  return (
    <>
      <CallLinks seq={seq} />
      <RecordData seq={seq} />
    </>
  );
}

export function RawTab({ selection: { seq, tokens } }: TabProps) {
  const { log } = useSession();
  const text = useMemo(() => {
    const seqs = tokens?.span.tokens!.seqs.filter((each) => each <= seq);
    if (seqs) return seqs.map((each) => log.raw(each).json).join("\n");
    const record = log.label(seq).kind === "unreadable" ? log.record(seq) : undefined;
    return record?.kind === "unreadable" ? record.data.text : log.raw(seq).json;
  }, [log, seq, tokens]);
  return <Text label="Raw text" text={text} />;
}

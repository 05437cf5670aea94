import {
  Brain,
  CircleX,
  CornerDownRight,
  Eraser,
  Hand,
  History,
  ListChecks,
  MessageSquare,
  Network,
  User,
  Wrench,
  Zap,
} from "lucide-react";
import type { LucideIcon } from "lucide-react";
import { callStateOf } from "../../model/conversation/call-state.ts";
import type { CallState } from "../../model/conversation/call-state.ts";
import type { Conversation } from "../../model/conversation/conversation.ts";
import type { Passage } from "../../model/conversation/passage.ts";
import { isHistory } from "../../model/exchanges/exchange.ts";
import { formatDuration } from "../../model/format.ts";
import type { Session } from "../../model/session.ts";

const KINDS: Record<Passage["kind"], { icon: LucideIcon; name?: string }> = {
  message: { icon: MessageSquare },
  reasoning: { icon: Brain },
  call: { icon: Wrench, name: "call" },
  result: { icon: CornerDownRight, name: "result" },
  activity: { icon: ListChecks, name: "activity" },
  interrupt: { icon: Hand, name: "interrupt" },
  subagent: { icon: Network, name: "subagent" },
  removal: { icon: Eraser },
  custom: { icon: Zap },
  failure: { icon: CircleX },
};

const TONES: Record<CallState["state"], string> = {
  running: "info",
  "waiting for the app": "info",
  "waiting for a person": "warning",
  done: "success",
  threw: "error",
  unanswered: "warning",
  "result not recorded": "info",
};

const REOPENINGS_NAMED = 3;

function nameOf({ log }: Session, seq: number): string {
  const { kind, type } = log.label(seq);
  const name = kind === "request" ? "request" : type === "RUN_STARTED" ? "run input" : "snapshot";
  return `${name} ${seq}`;
}

function* tagsOf(conversation: Conversation, passage: Passage) {
  const { session, subagents } = conversation.partIndex;
  const { subagentRunId, unparsed } = passage;
  if (subagentRunId !== undefined) {
    yield { text: subagents.get(subagentRunId)?.name ?? subagentRunId, kind: "subagent" };
  }
  const authors = conversation.authorsOf(passage);
  if (!authors) return;
  const { setting, renaming, reopenings } = authors;
  if (setting?.was?.value && !setting.repeats) {
    yield { text: `rewritten by ${nameOf(session, setting.seq)}`, tone: "warning" };
  } else if (setting?.part) yield { text: `from ${nameOf(session, setting.seq)}` };
  const run = authors.lastStream?.run;
  if (run && isHistory(run)) yield { text: "history" };
  if (renaming) yield { text: `renamed by ${nameOf(session, renaming.seq)}` };
  if (reopenings.length > 0) {
    const more = reopenings.length > REOPENINGS_NAMED ? ", …" : "";
    const text = `reopened at ${reopenings.slice(0, REOPENINGS_NAMED).join(", ")}${more}`;
    yield { text, tone: "warning" };
  }
  if (conversation.isStreaming(passage)) yield { text: "streaming", tone: "info" };
  else if (authors.lastStream?.outcome === "unfinished")
    yield { text: "never ended", tone: "warning" };
  if (unparsed) yield { text: "not valid JSON", tone: "error" };
}

export function Heading({ conversation, index }: { conversation: Conversation; index: number }) {
  const passage = conversation.passages[index]!;
  const { kind, title, id, rewrittenBy } = passage;
  if (rewrittenBy !== undefined) {
    return (
      <>
        <History />
        <span className="clipped">
          Before {nameOf(conversation.partIndex.session, rewrittenBy)} it had been
        </span>
      </>
    );
  }
  const { icon: Icon, name } = KINDS[kind];
  const call = kind === "call" ? callStateOf(conversation, index) : undefined;
  const what = passage.answers ? "answer" : passage.error === undefined ? name : "error";
  return (
    <>
      {kind === "message" && title === "user" ? <User /> : <Icon />}
      <b className="clipped" title={title}>
        {[what, title].filter(Boolean).join(" ")}
      </b>
      {call && (
        <span className="tag call-state" data-tone={TONES[call.state]}>
          {call.state}
          {call.duration !== undefined && ` · ${formatDuration(call.duration)}`}
        </span>
      )}
      {Array.from(tagsOf(conversation, passage), ({ text, tone, kind }) => (
        <span key={text} className="tag clipped" data-tone={tone} data-kind={kind}>
          {text}
        </span>
      ))}
      <span className="clipped muted passage-id" title={id}>
        {!(kind === "result" && conversation.nested[index]!.parent) && id}
      </span>
    </>
  );
}

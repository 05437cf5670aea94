import type { RuleText } from "./rule.ts";
import * as calls from "./rules/calls.ts";
import * as messages from "./rules/messages.ts";
import * as order from "./rules/order.ts";
import * as shape from "./rules/shape.ts";
import * as state from "./rules/state.ts";
import * as stream from "./rules/stream.ts";

function rulesIn(module: object): RuleText[] {
  const rules: RuleText[] = Object.values(module).filter((value) => value.when !== undefined);
  return rules.sort((a, b) => (a.id < b.id ? -1 : 1));
}

export const rulesByTopic = (): Record<string, RuleText[]> => ({
  "The shape of an event": rulesIn(shape),
  "The order of events": rulesIn(order),
  "Messages and tool calls": rulesIn(messages),
  State: rulesIn(state),
  "Streams and files": rulesIn(stream),
  "Handlers and actions": rulesIn(calls),
});

import { dirname } from "node:path";
import { inputOf } from "../harness/input.ts";
import { startCommand } from "../harness/processes.ts";
import type { Feature } from "../harness/rows.ts";
import type { Scope } from "../harness/scope.ts";
import { workloadFile } from "../workloads/files.ts";

/** Each tool's arguments, besides the session. */
const QUESTIONS: Record<string, (scope: Scope) => object | Promise<object>> = {
  problems: () => ({}),
  runs: () => ({ order: "slowest" }),
  events: () => ({ filter: "tea" }),
  record: ({ workload }) => ({ seq: workload.size }),
  state: () => ({}),
  blame: () => ({ pointer: "/state/progress" }),
  diff: async ({ workload }) => ({ otherSession: await workloadFile({ ...workload, seed: 2 }) }),
};

/** A new server's first answer, for which it reads and masks the session. */
async function ask(scope: Scope, name: string, input: object) {
  const { path } = await inputOf(scope);
  const server = startCommand(scope, ["mcp", "--allow", dirname(path)]);
  const send = (message: object) =>
    server.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const answer = async () => JSON.parse(await server.printed(/^.*\n/));

  const clientInfo = { name: "bench", version: "1" };
  const greeting = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo };
  send({ id: 1, method: "initialize", params: greeting });
  await answer();
  send({ method: "notifications/initialized" });
  send({ id: 2, method: "tools/call", params: { name, arguments: { session: path, ...input } } });
  const reply = await answer();
  if (!reply.result || reply.result.isError) throw new Error(JSON.stringify(reply));
  server.child.stdin.end();
  return server.cost();
}

export const MCP_FEATURES: Feature[] = Object.entries(QUESTIONS).map(([name, input]) => ({
  id: `mcp-${name}`,
  measure: async (scope) => ask(scope, name, await input(scope)),
}));

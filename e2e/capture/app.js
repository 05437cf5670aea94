// A chat on the official client, with no line of the inspector's unless a test calls `addBridge`.
import { HttpAgent } from "@ag-ui/client";
import { createInspector } from "agui-inspector/always";

const agent = new HttpAgent({
  url: "/agent?key=in-the-url",
  headers: { authorization: "Bearer in-a-header" },
});
agent.subscribe({
  onMessagesChanged({ messages }) {
    document.querySelector("main").textContent = messages.map(({ content }) => content).join("|");
  },
});

Object.assign(globalThis, {
  agent,
  HttpAgent,
  addBridge: (options) => (globalThis.inspector = createInspector(options)).agent(agent) && true,
  async ask(content, to = agent) {
    to.addMessage({ id: `u${to.messages.length}`, role: "user", content });
    await to.runAgent();
  },
});

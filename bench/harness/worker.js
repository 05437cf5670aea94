// A process of its own for one bundled module. It answers calls to the module's functions.
import { pathToFileURL } from "node:url";

const api = await import(pathToFileURL(String(process.argv[2])).href);
const usage = () => process.resourceUsage();

process.on("message", async (/** @type {[string, ...unknown[]]} */ [name, ...args]) => {
  process.send?.({ value: await (name === "usage" ? usage : api[name])(...args) });
});
process.on("disconnect", () => process.exit());
process.send?.({});

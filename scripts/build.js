// Builds every part into dist/, or only the folders named on the command line.
import { existsSync } from "node:fs";
import { createBuilder } from "vite";

// In order: later parts embed earlier ones.
const PARTS = [
  "bridge",
  "testing",
  "hub/page",
  "hub/cli",
  "extension",
  "flipper-plugin",
  "rozenite-plugin",
  "examples",
];

const asked = process.argv.slice(2);
for (const part of asked.length > 0 ? asked : PARTS) {
  const configFile = `${part}/vite.config.ts`;
  if (!existsSync(configFile)) continue;
  // As `vite build` does: every environment if the config has a `builder`, or else just one.
  const builder = await createBuilder({ configFile, logLevel: "warn" }, null);
  await builder.buildApp();
  console.log(`Built ${part}`);
}

import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, expect, test } from "vitest";
import { built } from "./support/built.ts";

// A project that has this part of the package and nothing else, not even Node's types.
const project = mkdtempSync(join(tmpdir(), "agui-inspector-testing-"));
afterAll(() => rmSync(project, { recursive: true }));
const installed = join(project, "node_modules/agui-inspector");
cpSync(built("testing"), join(installed, "dist/testing"), { recursive: true });
cpSync("package.json", join(installed, "package.json"));
writeFileSync(join(project, "bug.jsonl"), '{"type":"RUN_STARTED","threadId":"t","runId":"r"}\n');

const node = (...args: string[]) =>
  execFileSync(process.execPath, args, { cwd: project, encoding: "utf8" });

test.each([
  ["use.mjs", 'import { loadSession, replay } from "agui-inspector/testing";'],
  ["use.cjs", 'const { loadSession, replay } = require("agui-inspector/testing");'],
])("agui-inspector/testing runs by itself in %s", (name, imports) => {
  const code = `${imports}
    let tell;
    const engine = { consume: (event) => tell(event.payload), subscribe: (to) => void (tell = to) };
    loadSession("bug.jsonl").then((session) => replay(session, engine)).then(({ runId }) => console.log(runId));`;
  writeFileSync(join(project, name), code);
  expect(node(name)).toBe("r\n");
});

test("its types stand alone, and keep the engine's own", () => {
  const code = `import { loadSession, replay } from "agui-inspector/testing";
    declare const engine: { consume(event: object): void; subscribe(to: (state: { total: number }) => void): void };
    export const total: Promise<number | undefined> = loadSession("bug.jsonl")
      .then((session) => replay(session, engine, { until: 1 }))
      .then((state) => state?.total);`;
  for (const name of ["use.mts", "use.cts"]) writeFileSync(join(project, name), code);
  const tsc = resolve("node_modules/typescript/bin/tsc");
  expect(node(tsc, "--strict", "--noEmit", "--module", "nodenext", "use.mts", "use.cts")).toBe("");
});

// oxlint-disable no-restricted-imports -- Runs in the build, not in an app.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, posix } from "node:path";
import type { Plugin } from "vite";

const IMPORTED = /(?<=from ")(\.[^"]*)\.ts(?=")/g;

/** Ships the declarations that the public entries reach, as .d.ts and as .d.cts. */
export function declarations(folder: string, entries: string[]): Plugin {
  let files: Map<string, string> | undefined;
  return {
    name: "declarations",
    generateBundle({ format }) {
      const c = format === "cjs" ? "c" : "";
      for (const [path, text] of (files ??= emit(folder, entries))) {
        const source = text.replace(IMPORTED, `$1.${c}js`);
        this.emitFile({ type: "asset", fileName: `types/${path}.d.${c}ts`, source });
      }
    },
  };
}

function emit(folder: string, entries: string[]): Map<string, string> {
  const root = join(folder, "../..");
  const out = mkdtempSync(join(tmpdir(), "agui-inspector-types-"));
  const typescript = dirname(createRequire(join(root, "/")).resolve("typescript/package.json"));
  const options = "--ignoreConfig --declaration --emitDeclarationOnly --noCheck --module preserve";
  const inputs = entries.map((name) => join(folder, `${name}.ts`));
  try {
    const args = [...options.split(" "), "--rootDir", root, "--outDir", out, ...inputs];
    execFileSync(process.execPath, [join(typescript, "bin/tsc"), ...args], { stdio: "inherit" });
    const files = new Map(entries.map((name) => [`bridge/entries/${name}`, ""]));
    // A Map's iterator also visits what is added on the way.
    for (const path of files.keys()) {
      const text = readFileSync(join(out, `${path}.d.ts`), "utf8");
      files.set(path, text);
      for (const [, imported] of text.matchAll(IMPORTED)) {
        const next = posix.join(posix.dirname(path), imported!);
        if (!files.has(next)) files.set(next, "");
      }
    }
    return files;
  } finally {
    rmSync(out, { recursive: true, force: true });
  }
}

import { build, type InlineConfig } from "vite";

/** A page's script, as one file. */
export async function bundle(entry: string, config: InlineConfig = {}): Promise<string> {
  const [{ output }]: any = await build({
    configFile: false,
    logLevel: "error",
    define: { "process.env.NODE_ENV": '"production"' },
    ...config,
    build: { write: false, minify: false, lib: { entry, formats: ["iife"], name: "app" } },
  });
  return output[0].code;
}

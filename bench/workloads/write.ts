import { Argument, program } from "commander";
import { workloadFile, writeWorkload } from "./files.ts";
import { SHAPES } from "./shapes.ts";
import type { Shape } from "./shapes.ts";

await program
  .name("npx tsx bench/workloads/write.ts")
  .description("Write a seeded session and print its path")
  .addArgument(new Argument("<shape>").choices(SHAPES))
  .argument("<events>", "how many events it has", Number)
  .argument("[file]", "where to write it; by default, the benchmark's cache")
  .option("--seed <number>", "another session of the same shape", Number, 1)
  .showHelpAfterError()
  .action(async (shape: Shape, size: number, file: string | undefined, { seed }) => {
    if (file) await writeWorkload({ shape, size, seed }, file);
    console.log(file ?? (await workloadFile({ shape, size, seed })));
  })
  .parseAsync();

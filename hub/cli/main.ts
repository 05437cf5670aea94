#!/usr/bin/env node
import { CommanderError } from "commander";
import { COULD_NOT_RUN, isExpected } from "./failure.ts";
import { createProgram, withDefaultCommand } from "./program.ts";
import { tell, tolerateClosedPipes } from "./terminal.ts";

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode && COULD_NOT_RUN;
    return;
  }
  tell(...(isExpected(error) ? [error.message] : String((error as Error).stack).split("\n")));
  // A hub that the command had started must not keep it running.
  process.stdout.write("", () => process.exit(COULD_NOT_RUN));
}

tolerateClosedPipes();
createProgram()
  .parseAsync(withDefaultCommand(process.argv.slice(2)), { from: "user" })
  .catch(fail);

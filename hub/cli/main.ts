#!/usr/bin/env node
import { CommanderError } from "commander";
import { UnreadableFileError } from "../../shared/formats/unreadable-file.ts";
import { errorCode, HubError } from "../hub-error.ts";
import { createProgram, withDefaultCommand } from "./program.ts";
import { tell, tolerateClosedPipes } from "./terminal.ts";

/** 1 is kept for a verdict, such as the problems that `check` finds. */
const COULD_NOT_RUN = 2;

tolerateClosedPipes();
createProgram()
  .parseAsync(withDefaultCommand(process.argv.slice(2)), { from: "user" })
  .catch((error: Error) => {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode && COULD_NOT_RUN;
      return;
    }
    const isExpected =
      error instanceof HubError || error instanceof UnreadableFileError || errorCode(error);
    tell(...(isExpected ? [error.message] : String(error.stack).split("\n")));
    // A hub that the command had started must not keep it running.
    process.stdout.write("", () => process.exit(COULD_NOT_RUN));
  });

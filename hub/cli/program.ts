import { Command, Option } from "commander";
import { description, version } from "../../package.json" with { type: "json" };
import { dirFlag, noOpenFlag, portFlag, portNumber } from "./flags.ts";

const FLIPPER_PORT = "8333";

/** A command's code loads only when it runs, which keeps every command quick to start. */
function lazy<Args extends unknown[]>(load: () => Promise<{ run(...args: Args): Promise<void> }>) {
  return async (...args: unknown[]) => (await load()).run(...(args as Args));
}

export function createProgram(): Command {
  const program = new Command("agui-inspector").description(description).version(version);
  program.exitOverride();

  const hubCommand = (name: string, summary: string, isDefault = false) =>
    program
      .command(name, { isDefault })
      .description(summary)
      .addOption(portFlag())
      .addOption(dirFlag())
      .addOption(noOpenFlag());

  hubCommand("serve", "record apps and serve the viewer (the default)", true)
    .addOption(new Option("--host [address]", "also take apps from the network").preset("0.0.0.0"))
    .addOption(
      new Option("--flipper [port]", "also show the hub's apps in Flipper")
        .preset(FLIPPER_PORT)
        .argParser(portNumber),
    )
    .action(lazy(() => import("./commands/serve.ts")));

  return program;
}

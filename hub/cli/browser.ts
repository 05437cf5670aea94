import { tell } from "./terminal.ts";

/** Where no browser can be opened, the printed link is enough. */
export async function openInBrowser(url: string): Promise<void> {
  const failed = () => tell("No browser could be opened. Open the link above yourself.");
  try {
    const { default: open } = await import("open");
    const opener = await open(url);
    opener.once("error", failed).once("exit", (code) => code && failed());
  } catch {
    failed();
  }
}

// Installs whatever is missing. It runs before any dependency is there, so it uses Node alone.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findChromium } from "./find-chromium.js";

/** Folders with a package.json of their own: heavy hosts that only the tests need. */
const TEST_HOSTS = ["e2e/copilotkit", "e2e/flipper", "e2e/react-native"];

// npm would warn that secretlint declares Node 22. Only its rules are used, and they run on 20.
const INSTALL = "npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error";

/** @param {string} folder */
function installPackages(folder) {
  const stamp = `${folder}/node_modules/.installed-lock`;
  const lock = createHash("sha256")
    .update(readFileSync(`${folder}/package-lock.json`))
    .digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === lock) return;
  console.log(`Installing the packages of ${join(folder, "package.json")}`);
  execSync(INSTALL, { cwd: folder, stdio: "inherit" });
  writeFileSync(stamp, lock);
}

function installChromium() {
  if (findChromium()) return;
  // Only root can use apt without asking; for anyone else Playwright fetches a private copy.
  const command =
    process.getuid?.() === 0 && existsSync("/etc/debian_version")
      ? "apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core"
      : "npx playwright-core install chromium --no-shell";
  execSync(command, { stdio: "inherit" });
}

installPackages(".");
if (process.argv.includes("--for-tests")) {
  TEST_HOSTS.forEach(installPackages);
  installChromium();
}

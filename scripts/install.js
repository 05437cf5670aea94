// Installs whatever is missing. It runs before any dependency is there, so it uses Node alone.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { findChromium } from "./find-chromium.js";

/** Folders with a package.json of their own: heavy hosts that only the tests need. */
const TEST_HOSTS = ["e2e/copilotkit", "e2e/flipper", "e2e/react-native"];

/** @param {string} folder */
function installPackages(folder) {
  if (!existsSync(`${folder}/package-lock.json`)) return;
  const stamp = `${folder}/node_modules/.installed-lock`;
  const lock = createHash("sha256")
    .update(readFileSync(`${folder}/package-lock.json`))
    .digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === lock) return;
  execSync("npm ci --ignore-scripts", { cwd: folder, stdio: "inherit" });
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

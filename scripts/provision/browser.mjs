import { existsSync } from "node:fs";
import { join } from "node:path";
import { findOnPath, isProgram, REPOSITORY, run } from "../commands.mjs";
import { installWithApt } from "./apt.mjs";
import { cached } from "./cache.mjs";

const BROWSER_NAMES = ["chromium", "chromium-browser", "google-chrome-stable", "google-chrome", "microsoft-edge"];
const MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

/** Resolves to the path of a Chromium-based browser. */
export async function provisionBrowser() {
  const chosen = process.env.OVERSEER_TEST_BROWSER;
  if (chosen && !isProgram(chosen)) {
    throw new Error(`OVERSEER_TEST_BROWSER is ${chosen}, which is not a program. Give a browser's full path.`);
  }
  const found = chosen || findBrowser();
  if (found) return found;

  const reasons = [];
  for (const install of [installFromPlaywright, () => installWithApt("chromium")]) {
    try {
      return await install();
    } catch (error) {
      reasons.push(error.message);
    }
  }
  throw new Error(`There is no browser. Install Chromium, or set OVERSEER_TEST_BROWSER.\n${reasons.join("\n")}`);
}

function findBrowser() {
  return BROWSER_NAMES.map(findOnPath).find(Boolean) ?? (existsSync(MAC_CHROME) ? MAC_CHROME : undefined);
}

async function installFromPlaywright() {
  const { default: playwright } = await import("playwright-core/package.json", { with: { type: "json" } });
  // Playwright reads this variable once, when it loads, so it is asked in processes of its own.
  const runPlaywright = (folder, args) =>
    run(process.execPath, args, { env: { ...process.env, PLAYWRIGHT_BROWSERS_PATH: folder } });
  const locate = async (folder) =>
    (await runPlaywright(folder, ["--print", 'require("playwright-core").chromium.executablePath()'])).trim();

  const folder = await cached(`chromium-for-playwright-${playwright.version}`, async (folder) => {
    const cli = join(REPOSITORY, "node_modules/playwright-core/cli.js");
    await runPlaywright(folder, [cli, "install", "--no-shell", "chromium"]);
    // The download does not bring the system libraries that it needs.
    if (process.platform === "linux") await run(await locate(folder), ["--version"]);
  });
  return locate(folder);
}

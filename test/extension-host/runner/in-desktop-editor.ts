import { join } from "node:path";
import { downloadAndUnzipVSCode, runTests } from "@vscode/test-electron";
import { createProfile } from "../../../scripts/editor-profile.mjs";
import { cacheFolder } from "../../../scripts/provision/cache.mjs";
import { EDITOR_VERSION } from "../../../scripts/provision/code-server.mjs";
import { messageOf } from "../../../src/overseer/base/errors";
import { TEST_SETTINGS } from "../../rig/editor";
import { emptyEnvironment } from "../../rig/environment";
import { scratchFolder } from "../../support/scratch";
import type { SuiteRun } from "./suite-run";

const DISPLAY_VARIABLES = ["DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"];

export async function findDesktopEditor(): Promise<{ executable: string } | { whyNot: string }> {
  if (process.platform === "linux" && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    return { whyNot: "there is no display for desktop VS Code" };
  }
  try {
    // It marks a finished download itself.
    const cachePath = join(cacheFolder(), "desktop-editor");
    return { executable: await downloadAndUnzipVSCode({ version: EDITOR_VERSION, cachePath }) };
  } catch (error) {
    return { whyNot: `desktop VS Code could not be downloaded (${messageOf(error)})` };
  }
}

export async function runInDesktopEditor(executable: string, { extensionPath, testsPath, workspace, env }: SuiteRun) {
  // test-electron passes on our whole environment, except for what is set to undefined.
  const dropped = Object.keys(process.env).filter((name) => !DISPLAY_VARIABLES.includes(name));
  const profile = createProfile(scratchFolder("profile"), TEST_SETTINGS);
  await runTests({
    vscodeExecutablePath: executable,
    extensionDevelopmentPath: extensionPath,
    extensionTestsPath: testsPath,
    launchArgs: [workspace, ...profile.args, "--use-inmemory-secretstorage", "--force-disable-user-env"],
    extensionTestsEnv: {
      ...Object.fromEntries(dropped.map((name) => [name, undefined])),
      ...emptyEnvironment(scratchFolder("home")),
      ...env,
    },
  });
}

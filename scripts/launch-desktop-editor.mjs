import { readFileSync } from "node:fs";
import { join } from "node:path";
import { findOnPath, REPOSITORY, run } from "./commands.mjs";
import { endTree } from "./process-tree.mjs";

export function findDesktopEditor() {
  const code = findOnPath("code");
  // In a remote window's terminal, `code` only talks to that window, and cannot start an editor.
  return code && !/[\\/]remote-cli[\\/]/.test(code) ? code : undefined;
}

/** Loads the extension from this checkout into one new window of the person's own editor. It installs nothing. */
export function openDevelopmentWindow({ code, workspace, env }) {
  const args = ["--new-window", `--extensionDevelopmentPath=${REPOSITORY}`];
  return run(code, workspace ? [...args, workspace] : args, { env });
}

/** Starts an editor of our own on `profile`, with `vsix` installed. It has exited when its window is closed. */
export async function launchDesktopEditor({ code, profile, vsix, workspace, env, args }) {
  await run(code, [...profile.args, "--install-extension", vsix, "--force"], { env });
  let output = "";
  const exited = run(code, [...profile.args, ...args, "--new-window", "--wait", workspace], { env }).then(
    () => 0,
    (error) => {
      output = error.message;
      return 1;
    },
  );
  return { exited, output: () => output, stop: () => endEditorOf(profile) };
}

/** `code` leaves the editor running apart from itself. While it runs, the editor keeps its pid in its profile. */
async function endEditorOf(profile) {
  let pid;
  try {
    pid = Number(readFileSync(join(profile.userData, "code.lock"), "utf8"));
  } catch {
    return;
  }
  if (Number.isInteger(pid) && pid > 1) await endTree(pid);
}

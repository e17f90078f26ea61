import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { findOnPath, IS_WINDOWS } from "../commands.mjs";

const INHERITED =
  /^(?:LANG|LC_\w+|TZ|USER|LOGNAME|USERNAME|SystemRoot|SystemDrive|windir|ComSpec|PATHEXT|ProgramFiles)$/i;

/** An environment whose homes are all inside `folder`, with no key of the person's and no program but Node and git. */
export function sealedEnvironment(folder) {
  const made = (...names) => {
    mkdirSync(join(folder, ...names), { recursive: true });
    return join(folder, ...names);
  };
  const tools = { node: process.execPath, git: findOnPath("git") };
  if (!tools.git) throw new Error("The demo needs git. Install it, and run this again.");
  const shared = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
    HOME: made("user"),
    OVERSEER_HOME: join(folder, "overseer"),
    EXTENSIONS_GALLERY: "{}",
  };

  if (IS_WINDOWS) {
    const system = join(process.env.SystemRoot ?? "C:\\Windows", "System32");
    const folders = [dirname(tools.node), dirname(tools.git), system, join(system, "WindowsPowerShell", "v1.0")];
    return {
      ...shared,
      PATH: folders.join(delimiter),
      USERPROFILE: shared.HOME,
      APPDATA: made("user", "AppData", "Roaming"),
      LOCALAPPDATA: made("user", "AppData", "Local"),
      TEMP: made("tmp"),
      TMP: made("tmp"),
    };
  }
  // Links, because the person's agent CLIs are often installed beside Node.
  for (const [name, program] of Object.entries(tools)) symlinkSync(program, join(made("bin"), name));
  return {
    ...shared,
    PATH: [made("bin"), "/usr/bin", "/bin"].join(delimiter),
    // A task's output can be read only in a shell that the editor integrates with.
    SHELL: existsSync("/bin/bash") ? "/bin/bash" : (findOnPath("bash") ?? "/bin/sh"),
    TMPDIR: made("tmp"),
  };
}

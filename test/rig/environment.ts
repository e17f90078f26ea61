import { symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { findOnPath, IS_WINDOWS } from "../../scripts/commands.mjs";
import { scratchFolder } from "../support/scratch";

export type Environment = Record<string, string>;

/**
 * An environment that inherits nothing, so that no test can reach the developer's accounts. PATH is `path`, then this
 * Node and git, then the system's folders: an agent CLI installed beside Node or git stays out of sight.
 */
export function emptyEnvironment(home: string, path: string[] = []): Environment {
  if (IS_WINDOWS) {
    const { SystemRoot = "C:\\Windows" } = process.env;
    const tools = [process.execPath, findOnPath("git")].flatMap((program) => (program ? dirname(program) : []));
    const PATH = [...path, ...tools, join(SystemRoot, "System32")].join(delimiter);
    return { HOME: home, USERPROFILE: home, SystemRoot, PATH, TEMP: scratchFolder("tmp") };
  }
  return {
    HOME: home,
    PATH: [...path, toolsFolder(), "/usr/bin", "/bin"].join(delimiter),
    SHELL: "/bin/bash",
    // Otherwise Overseer would look for agent CLIs in the system's folders, and on the login shell's PATH.
    OVERSEER_PROGRAM_FOLDERS: "",
    LANG: "C.UTF-8",
    // Each program's temporary files go when the scratch folders do.
    TMPDIR: scratchFolder("tmp"),
  };
}

let tools: string | undefined;

function toolsFolder() {
  if (!tools) {
    tools = scratchFolder("tools");
    symlinkSync(process.execPath, join(tools, "node"));
    const git = findOnPath("git");
    if (git) symlinkSync(git, join(tools, "git"));
  }
  return tools;
}

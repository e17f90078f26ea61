import { sep } from "node:path";
import { existingLauncher } from "../../install/launcher";
import type { Machine } from "../../install/machine";
import { addHooks } from "../../install/settings-hooks";
import { type RecordedTrace, readTraces, traceSchema } from "../../install/trace-record";
import { writeTracedFile } from "../../install/traced-files";
import { type Removal, undoTraces } from "../../install/traces";
import type { CliName } from "../clis/names";
import { HOOK_SETUPS } from "./catalog";
import { hookArguments, type Target } from "./hook-setup";
import { OPENCODE_OPT_IN_FILE } from "./opencode";

/** The file that the opt-in changes. */
export function optInPath(cli: CliName, target: Target): string {
  return HOOK_SETUPS[cli].optIn(target).path;
}

export function isOptedIn(cli: CliName, target: Target): boolean {
  return readTraces(target.home).some(({ path }) => path === optInPath(cli, target));
}

/** Adds our hooks to the person's own configuration of the CLI. Safe to run twice. Returns the file's path. */
export function installHooks(cli: CliName, target: Target): string {
  const { home, platform } = target;
  existingLauncher(home, platform);
  const optIn = HOOK_SETUPS[cli].optIn(target);
  if ("content" in optIn) writeTracedFile(home, optIn.path, optIn.content, 0o644);
  else addHooks(home, optIn.path, optIn.command, optIn.hooks);
  return optIn.path;
}

export async function uninstallHooks(cli: CliName, target: Target & Pick<Machine, "run">): Promise<Removal> {
  const traces = readTraces(target.home);
  // The variables that chose the file may be different in this shell.
  const files = [optInPath(cli, target), ...traces.filter((each) => isOptInOf(cli, each)).map(({ path }) => path)];
  const ours = traces.filter(({ kind, path }) =>
    files.some((file) => path === file || (kind === "folder" && file.startsWith(path + sep))),
  );
  const { removed, kept } = await undoTraces(target, ours);
  // A folder that we made may have filled with the CLI's own files since.
  return { removed, kept: kept.filter(({ path }) => files.includes(path)) };
}

function isOptInOf(cli: CliName, recorded: RecordedTrace): boolean {
  const trace = traceSchema.safeParse(recorded).data;
  if (trace?.kind === "hooks") return trace.command.includes(` ${hookArguments(cli, true)}`);
  return cli === "opencode" && trace?.kind === "file" && trace.path.endsWith(sep + OPENCODE_OPT_IN_FILE);
}

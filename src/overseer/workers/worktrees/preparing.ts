import type { CommandSetting } from "../../audit/command-run";
import { DEFAULT_TIMEOUT_SECONDS } from "../../audit/contract";
import { OverseerError } from "../../base/errors";
import type { Worker } from "../worker";
import { type CommandNeeds, commandSettingOf } from "./commands";
import { copyIgnored } from "./copying";
import { makeWorktree, undoChanges } from "./git";
import { freePort } from "./ports";
import { worktreeSettingsOf } from "./project-settings";
import type { Worktree } from "./worktrees";

/** Makes a worktree that is usable at once. It starts afresh if an earlier try was cut short. */
export async function prepare(needs: CommandNeeds, worker: Worker, worktree: Worktree, signal: AbortSignal) {
  const { store, worktrees } = needs;
  worktrees.update(worktree, { status: "partial" });
  const port = await freePort(worktrees, worktree);
  const setting = await commandSettingOf(needs, worker, { ...worktree, port });
  await store.durable();
  const base = await makeWorktree(worktree);
  await furnish(needs, worktree, { ...setting, signal });
  // The worker must not answer for a lock file that its set-up rewrote.
  if (worktree.setUp) await undoChanges(worktree);
  worktrees.update(worktree, { base, status: "ready", whyKept: null });
}

/** Gives a new worktree its ignored files, and runs its set-up command. */
export async function furnish(
  { store }: CommandNeeds,
  { source, folder, project, setUp, isCopy }: Pick<Worktree, "source" | "folder" | "project" | "setUp" | "isCopy">,
  setting: Omit<CommandSetting, "cwd" | "timeoutSeconds">,
): Promise<void> {
  if (!isCopy) await copyIgnored(source, folder, worktreeSettingsOf(store, project).copy);
  if (setUp) {
    const { runCommand } = await import("../../audit/command-run");
    const run = await runCommand(setUp, { ...setting, cwd: folder, timeoutSeconds: DEFAULT_TIMEOUT_SECONDS });
    const how = run.outcome === "failed" ? `failed with exit code ${run.exitCode}` : "timed out";
    if (run.outcome !== "passed")
      throw new OverseerError("refused", `The set-up command \`${run.command}\` ${how}.\n${run.lastLines}`.trim());
  }
}

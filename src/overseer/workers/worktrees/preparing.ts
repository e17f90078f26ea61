import { DEFAULT_TIMEOUT_SECONDS } from "../../audit/contract";
import { OverseerError } from "../../base/errors";
import type { Worker } from "../worker";
import { type CommandNeeds, commandSettingOf } from "./commands";
import { copyIgnored } from "./copying";
import { makeWorktree } from "./git";
import { assignPort } from "./ports";
import { worktreeSettingsOf } from "./project-settings";
import type { Worktree } from "./worktrees";

/** Makes a worktree that is usable at once. It starts afresh if an earlier try was cut short. */
export async function prepare(needs: CommandNeeds, worker: Worker, worktree: Worktree, signal: AbortSignal) {
  const { store, worktrees } = needs;
  const { source, folder, project, setUp, isCopy } = worktree;
  worktrees.update(worktree, { status: "partial" });
  const port = await assignPort(worktrees, worktree);
  const setting = await commandSettingOf(needs, worker, { ...worktree, port });
  await store.durable();
  const base = await makeWorktree(worktree);
  if (!isCopy) await copyIgnored(source, folder, worktreeSettingsOf(store, project).copy);
  if (setUp) {
    const { runCommand } = await import("../../audit/command-run");
    const run = await runCommand(setUp, { ...setting, cwd: folder, timeoutSeconds: DEFAULT_TIMEOUT_SECONDS, signal });
    const how = run.outcome === "failed" ? `failed with exit code ${run.exitCode}` : "timed out";
    if (run.outcome !== "passed")
      throw new OverseerError("refused", `The set-up command \`${run.command}\` ${how}.\n${run.lastLines}`.trim());
  }
  worktrees.update(worktree, { base, status: "ready", whyKept: null });
}

import { randomUUID } from "node:crypto";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type CommandSetting, type Confinement, runCommand } from "./command-run";
import { type Contract, DEFAULT_TIMEOUT_SECONDS } from "./contract";
import { ENGINE_RULES } from "./engine-rules";
import { type Difference, differencesFrom } from "./git/differences";
import { environmentOutsideGit } from "./git/run";
import type { Scratch } from "./git/scratch";
import { stageEverything, writeTree } from "./git/snapshot";
import { prove } from "./proof";
import type { CommandRun, Finding } from "./verdict";

interface Verification {
  scratch: Scratch;
  contract: Contract;
  baseTree: string;
  tree: string;
  differences: Difference[];
  prove?: boolean | undefined;
  logFolder?: string | undefined;
  env?: NodeJS.ProcessEnv | undefined;
  confinement?: Confinement | undefined;
  signal?: AbortSignal | undefined;
}

/** Runs the contract's commands in turn, and checks that the tree that they ran on is the one that was judged. */
export async function verifyTree(request: Verification) {
  const { scratch, contract, tree } = request;
  // Git has to find the judged tree, to lay it out and to say what the commands changed.
  await writeTree(scratch);
  const { verify = [], testCommands = [], timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = contract;
  const setting: CommandSetting = {
    cwd: scratch.repository.root,
    env: request.env ?? environmentOutsideGit(),
    timeoutSeconds,
    confinement: request.confinement,
    logFolder: request.logFolder ?? join(tmpdir(), `overseer-logs-${randomUUID()}`),
    signal: request.signal,
  };
  const commands: CommandRun[] = [];
  for (const command of verify) commands.push(await runCommand(command, setting));
  const proof = request.prove ? await prove(request, testCommands.length > 0 ? testCommands : verify, setting) : null;

  await stageEverything(scratch);
  const treeNow = await writeTree(scratch);
  const since = treeNow === tree ? [] : await differencesFrom(tree, scratch.git);
  const altered = since.flatMap(({ before }) => before?.path ?? []);
  const added = since.flatMap(({ before, after }) => (before ? [] : (after?.path ?? [])));
  const named = `${added.slice(0, 5).join(", ")}${added.length > 5 ? ` and ${added.length - 5} more` : ""}`;
  return {
    commands,
    proof,
    findings: [...commands.flatMap((run) => failureOf(run, timeoutSeconds)), ...altered.map(alteration)],
    treeAfterCommands: added.length > 0 && altered.length === 0 ? treeNow : null,
    notes: added.length > 0 ? [`These appeared while the commands ran, and were not judged: ${named}`] : [],
  };
}

function failureOf({ command, outcome, exitCode, lastLines }: CommandRun, timeoutSeconds: number): Finding[] {
  if (outcome === "passed") return [];
  const failed = exitCode === null ? "was killed" : `failed with exit code ${exitCode}`;
  const issue = `\`${command}\` ${outcome === "failed" ? failed : `timed out after ${timeoutSeconds} s, and was ended`}.`;
  const { id, remedy } = ENGINE_RULES.verify;
  return [{ rule: id, file: null, line: null, issue, evidence: lastLines || "It printed nothing.", remedy }];
}

function alteration(file: string): Finding {
  const { id, remedy } = ENGINE_RULES.treeChanged;
  const issue = "This file changed while the verify commands ran.";
  return { rule: id, file, line: 1, issue, evidence: "They did not all run on the tree that was judged.", remedy };
}

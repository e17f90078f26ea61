import { z } from "zod";
import type { Agent, Agents } from "../agents/agents";
import { OverseerError } from "../base/errors";
import { path, writtenLine, writtenText } from "../base/fields";
import { homePaths } from "../base/home";
import { AGENTS, type Caller, operation, sessionOf } from "../base/operation";
import { absolutePath, realPathOf, requireFolder } from "../base/paths";
import { scrubSecrets } from "../base/secrets";
import { plainText } from "../base/text";
import { projectOf } from "../sessions/project";
import type { Runs } from "../sessions/runs";
import { workerType } from "../settings/settings";
import type { Store } from "../store/store";
import type { Transcripts } from "../store/transcripts";
import type { ProjectAudits } from "../verdicts/projects";
import { MOST_WORKERS } from "./limits";
import { contextOf } from "./parent-context";
import { readRole } from "./role-file";
import { folderFor, type SourceNeeds, sourceOf } from "./source";
import type { Spawning } from "./spawning";
import { worktreeSettingsOf } from "./worktrees/project-settings";
import type { Worktrees } from "./worktrees/worktrees";

interface Needs extends SourceNeeds {
  store: Store;
  agents: Agents;
  runs: Runs;
  transcripts: Transcripts;
  projectAudits: ProjectAudits;
  spawning: Spawning;
  worktrees: Worktrees;
}

const line = (length: number) => z.string().trim().min(1, "must not be empty").max(length);
export const glob = line(300).refine(
  (typed) => !/^(?:~[/\\]|[a-z]:[/\\])|(?:^|[/\\])\.\.(?:[/\\]|$)|\n/i.test(typed),
  "must be a path or glob from the repository's root",
);
/** The card that asks for it must show exactly what will run. */
export const shellCommand = line(2000).refine(
  async (typed) => (await scrubSecrets(plainText(typed))) === typed,
  "must hold no secret and no control character",
);

/** Models write one value without its brackets. */
const oneOrMore = <Item extends z.ZodType<string>>(item: Item, most: number) =>
  z.union([z.array(item).max(most), item.transform((one) => [one])]).optional();

export const contractFields = {
  allowedFiles: oneOrMore(glob, 50).describe("Globs from the repository's root, where * crosses folders."),
  forbiddenFiles: oneOrMore(glob, 20),
  verify: oneOrMore(shellCommand, 10).describe("Shell commands that must pass."),
  acceptance: oneOrMore(writtenLine(500), 20),
  forbidden: oneOrMore(writtenLine(200), 10).describe('Bans, such as "API breakage".'),
};

export function parentOf(agents: Agents, caller: Caller): Agent {
  if (caller.agent) return agents.get(caller.agent);
  throw new OverseerError("forbidden", "Only an agent that Overseer runs has workers.");
}

export function spawnTool(needs: Needs) {
  const { home, store, agents, runs, transcripts, projectAudits, spawning, worktrees } = needs;
  return {
    "workers.spawn": operation({
      tool: "spawn",
      toolEffect: "runs",
      description: `Starts a worker on one job, in its own git worktree of the last commit. Up to ${MOST_WORKERS} at once, with allowedFiles that do not overlap. Its work is audited and its result comes as a message, so never poll.`,
      callers: AGENTS,
      isListedFor: (agentId) => agentId !== undefined,
      input: z.strictObject({
        job: writtenText.describe("All that it needs to know."),
        ...contractFields,
        name: writtenLine(60).optional(),
        type: workerType.default("builder").describe("A reviewer only reads, in the folder itself."),
        folder: absolutePath.optional().describe("By default your workspace."),
        setUp: shellCommand.optional().describe("Run first in the worktree, such as npm ci."),
        roleFile: path.optional().describe("A file of yours. backend: and model: at its top choose what it runs on."),
        withContext: z.boolean().optional().describe("Gives it your recent conversation."),
      }),
      output: z.object({ id: z.string(), folder: z.string(), branch: z.string().optional(), next: z.string() }),
      async prepare({ folder: asked, type, roleFile, withContext }, _abandoned, callerOf) {
        const [parent, sessionId] = [parentOf(agents, callerOf()), sessionOf(callerOf())];
        const folder = await folderFor(needs, parent, asked);
        requireFolder("folder", folder);
        const inPlace = async () => ({
          project: (await projectOf(folder)) ?? folder,
          folder: realPathOf(folder),
          base: null,
        });
        const unwritten = (await runs.draftOf(sessionId))?.unwritten;
        return {
          source: await (type === "reviewer" ? inPlace() : sourceOf(home, folder)),
          role: roleFile
            ? await readRole(roleFile, [...new Set([homePaths(home).agent(parent.id), folder])])
            : undefined,
          context: withContext ? await contextOf(transcripts, sessionId, unwritten) : undefined,
        };
      },
      handle({ job, name, type, setUp, folder: _, roleFile: _file, withContext: _with, ...asked }, caller, ready) {
        const { verify = [], forbidden = [] } = asked;
        if (type === "reviewer" && (setUp || Object.values(asked).some((list) => list?.length)))
          throw new OverseerError("invalid", "type: a reviewer changes and runs nothing. Put its criteria in its job.");
        // What the person set for the project binds every worker, and needs no further yes.
        const { project } = ready.source;
        const set = projectAudits.contractFor(project);
        const granted = [...(set.verify ?? []), worktreeSettingsOf(store, project).setUp];
        const contract = {
          ...{ ...asked, waivers: set.waivers, forbidden: [...forbidden, ...(set.forbidden ?? [])] },
          verify: [...new Set([...verify, ...(set.verify ?? [])])],
        };
        const ungranted = [...(setUp ? [setUp] : []), ...verify].filter((command) => !granted.includes(command));
        const id = spawning.start(parentOf(agents, caller), { ...ready, job, name, type, setUp, contract, ungranted });
        const worktree = worktrees.find(id);
        return {
          id,
          folder: worktree?.folder ?? ready.source.folder,
          branch: worktree?.branch,
          next: "Its result will come as a message. Carry on, or end your turn.",
        };
      },
    }),
  };
}

import { z } from "zod";
import { id } from "../base/fields";
import { homePaths } from "../base/home";
import { operation, PERSON } from "../base/operation";
import { readTraces } from "../install/trace-record";
import type { PermissionPolicy } from "../sessions/permission-policy";
import type { Agent, Agents } from "./agents";

interface Needs {
  home: string;
  kind: "window" | "daemon";
  agents: Agents;
  policyFor(agent: Agent): PermissionPolicy;
}

/** What would wait for the person's yes while they are away, as a sentence. Null when nothing would. */
export function whatWouldBlock({ permissions = "ask", folder, ownFolder }: PermissionPolicy): string | null {
  if (permissions === "all") return null;
  if (permissions === "worktree")
    return `With permissions=worktree, these wait for your yes: edits and commands that reach outside ${folder}, pushing and publishing, network tools such as curl and gh, web fetches, and other MCP servers' tools.`;
  const edits = folder === ownFolder ? "edits outside its own folder" : `every edit in ${folder}`;
  return `With permissions=ask, these wait for your yes: every command and watch, ${edits}, web fetches, and other MCP servers' tools.`;
}

function hasLoginService(home: string): boolean {
  try {
    return readTraces(home).some(({ kind }) => kind === "running-service");
  } catch {
    // Installing says what is wrong with the record.
    return false;
  }
}

export function standingOperations({ home, kind, agents, policyFor }: Needs) {
  return {
    "agents.unattended": operation({
      description: "Says what would stop a standing agent while the person is away.",
      callers: PERSON,
      input: z.strictObject({ agent: id }),
      output: z.object({
        /** It stops when the last window closes. */
        needsDaemon: z.boolean(),
        blocked: z.string().nullable(),
      }),
      handle(input) {
        const agent = agents.get(input.agent);
        const blocked = agent.kind === "agent" ? whatWouldBlock(policyFor(agent)) : null;
        return { needsDaemon: kind === "window" && !hasLoginService(home), blocked };
      },
    }),

    "agents.folder": operation({
      description: "Says where an agent's own folder is.",
      callers: PERSON,
      input: z.strictObject({ agent: id }),
      output: z.object({ path: z.string() }),
      handle: ({ agent }) => ({ path: homePaths(home).agent(agents.get(agent).id) }),
    }),
  };
}

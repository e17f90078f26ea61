import { z } from "zod";
import { type AgentView, agentView, type ViewNeeds, viewAgent } from "../agents/view";
import type { Watchers } from "../agents/watchers";
import { runSummary } from "../sessions/run-summary";
import { isWorker, type Session, session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import { usageTotal } from "../spend/usage";
import type { Store } from "../store/store";
import type { Watches } from "../verdicts/watches";
import type { Workers } from "../workers/workers";
import type { Worktrees } from "../workers/worktrees/worktrees";
import { branchAt, onlyBranchOf } from "./branch";

export const boardRow = z.object({
  /** A standing agent's id, or else the session's. */
  id: z.string(),
  agent: agentView.nullable(),
  /** Null for an agent that has never started. */
  session: session
    .extend({ runSummary: z.string(), waiting: z.string().nullable(), stateSince: z.number() })
    .nullable(),
  branch: z.string().nullable(),
  /** The overseer that watches it, or the agent that a worker answers to. */
  watcher: z.string().nullable(),
  /** An agent's today, and a worker's in all. Null for a session that Overseer does not run. */
  usage: usageTotal.nullable(),
});

export interface RowNeeds extends ViewNeeds {
  store: Store;
  sessions: Sessions;
  watchers: Watchers;
  watches: Watches;
  workers: Workers;
  worktrees: Worktrees;
  whyDeliveryWaits(session: Session): string | undefined;
}

/** The branch of each of these rows that has one. */
export async function branchesOf(needs: RowNeeds, ids: string[]): Promise<Map<string, string | null>> {
  const reading = new Map<string, Promise<string | null>>();
  function once(key: string, read: () => Promise<string | null>) {
    if (!reading.has(key)) reading.set(key, read());
    return reading.get(key) ?? null;
  }
  function branchOf(id: string) {
    const { agent, session } = subjectOf(needs, id);
    const worker = session && needs.workers.ofSession(session.id);
    const worktree = worker && needs.worktrees.find(worker.id);
    if (worktree) return worktree.branch;
    // Its folder may have moved on to another branch since.
    if (session?.state === "ended" && !agent) return null;
    const folder = needs.watches.find(session?.id)?.root ?? worker?.folder ?? agent?.inForce.workspace;
    const project = session?.project;
    if (folder) return once(`folder ${folder}`, () => branchAt(folder));
    return project ? once(`project ${project}`, () => onlyBranchOf(project)) : null;
  }
  return new Map(await Promise.all(ids.map(async (id) => [id, await branchOf(id)] as const)));
}

/** Leaves out those that are gone. */
export function rowsOf(
  needs: RowNeeds,
  ids: string[],
  branches: Map<string, string | null>,
): z.input<typeof boardRow>[] {
  const { agents, watchers, usage, whyDeliveryWaits } = needs;
  const all = agents.all();
  const watcherOf = (session: Session) =>
    isWorker(session) ? all.find(({ id }) => id === session.startedBy) : watchers.watcherFor(session, all);
  return ids.flatMap((id) => {
    const { agent, session } = subjectOf(needs, id);
    if (!agent && !session) return [];
    return {
      id,
      agent: agent ?? null,
      session: session
        ? {
            ...session,
            runSummary: runSummary(session),
            waiting: whyDeliveryWaits(session) ?? null,
            stateSince: session.stateSince ?? session.createdAt,
          }
        : null,
      branch: branches.get(id) ?? null,
      watcher: (session && watcherOf(session)?.name) ?? null,
      usage: agent?.today ?? (session?.origin === "managed" ? usage.ofSession(id) : null),
    };
  });
}

function subjectOf(needs: RowNeeds, id: string): { agent?: AgentView; session?: Session | undefined } {
  const session = needs.sessions.find(id);
  if (session || !needs.agents.find(id)) return { session };
  const agent = viewAgent(needs, id);
  return { agent, session: needs.sessions.find(agent.sessionId) };
}

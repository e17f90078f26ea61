import { z } from "zod";
import type { Agent, Agents } from "../agents/agents";
import type { Watchers } from "../agents/watchers";
import type { LedgerRow } from "../ledger/ledger";
import type { Sessions } from "../sessions/sessions";
import { jsonColumn } from "../store/columns";
import type { Store } from "../store/store";

export interface ScopeNeeds {
  store: Store;
  agents: Agents;
  sessions: Sessions;
  watchers: Watchers;
}

const alike = z.object({ ids: jsonColumn(z.array(z.string())) });

/** What is on one agent's board: its own session, those that it started, and those that it watches. */
export function sessionIdsOf({ store, agents, sessions, watchers }: ScopeNeeds, agent: Agent): Set<string> {
  // Sessions that agree in these have the same watcher, so one of each is asked.
  const sql = `SELECT json_group_array(id) AS ids FROM sessions
    GROUP BY origin, agent, assigned_to, started_by, project, mark`;
  const all = agents.all();
  const groups = store.all(alike, sql).filter(({ ids: [first = ""] }) => {
    const session = sessions.get(first);
    return [session.agent, session.startedBy, watchers.watcherFor(session, all)?.id].includes(agent.id);
  });
  return new Set(groups.flatMap(({ ids }) => ids));
}

/** What `ledger.list` needs to know of sessions and agents. */
export function ledgerLookups(needs: ScopeNeeds) {
  const named = z.object({ name: z.string() });
  return {
    nameOfSession: (id: string) => needs.store.get(named, "SELECT name FROM sessions WHERE id = ?", [id])?.name ?? null,
    concerns(idOrName: string) {
      const agent = needs.agents.get(idOrName);
      const ids = sessionIdsOf(needs, agent);
      // Before an agent has a session, a row about it can only name it.
      const isNamedIn = ({ action, summary }: LedgerRow) =>
        action.startsWith("agent.") && [" ", "'s ", ":"].some((end) => `${summary} `.includes(` ${agent.name}${end}`));
      return (row: LedgerRow) =>
        row.actor === agent.name || (row.sessionId === null ? isNamedIn(row) : ids.has(row.sessionId));
    },
  };
}

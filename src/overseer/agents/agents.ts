import { z } from "zod";
import { OverseerError } from "../base/errors";
import { oneLine } from "../base/text";
import type { Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import { booleanColumn } from "../store/columns";
import { updateRow } from "../store/rows";
import type { Store } from "../store/store";

export const GLOBAL_OVERSEER = "global";

export const agentTables = [
  `CREATE TABLE agents (
    id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, switched_on INTEGER NOT NULL DEFAULT 0,
    backend TEXT, model TEXT, job TEXT)`,
  `INSERT INTO agents (id, name, kind) VALUES ('${GLOBAL_OVERSEER}', '${GLOBAL_OVERSEER}', 'overseer')`,
];

/** Null means the fleet's setting, or for `job` the stock one. */
export const agentSettings = z.object({
  backend: z.string().nullable(),
  model: z.string().nullable(),
  job: z.string().nullable(),
});

const agentRow = agentSettings.extend({
  id: z.string(),
  name: z.string(),
  kind: z.enum(["overseer"]),
  switchedOn: booleanColumn,
});
export type Agent = z.infer<typeof agentRow>;

/** The standing agents. Each has one session for life, however often its process is replaced. */
export class Agents {
  constructor(
    private readonly store: Store,
    private readonly sessions: Sessions,
  ) {}

  all(): Agent[] {
    return this.store.all(agentRow, "SELECT * FROM agents ORDER BY rowid");
  }

  find(name: string): Agent | undefined {
    return this.store.get(agentRow, "SELECT * FROM agents WHERE name = ? COLLATE NOCASE", [name]);
  }

  get(name: string): Agent {
    const agent = this.find(name);
    if (agent) return agent;
    const known = this.all()
      .map((each) => each.name)
      .join(", ");
    throw new OverseerError("not-found", `agent: there is no agent "${oneLine(name, 80)}". The agents are: ${known}.`);
  }

  /** Returns whether anything changed. */
  update(agent: Agent, change: Partial<Omit<Agent, "id" | "name" | "kind">>): boolean {
    return updateRow(this.store, "agents", agent.id, change);
  }

  findSession(agent: Agent): Session | undefined {
    return this.sessions.findByKey("managed", agent.id);
  }

  ensureSession({ id, name }: Agent): Session {
    return this.sessions.ensure({ origin: "managed", key: id, name, agent: name, state: "ended", knownBy: "protocol" });
  }
}

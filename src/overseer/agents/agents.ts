import { z } from "zod";
import { OverseerError } from "../base/errors";
import { newId } from "../base/ids";
import { oneLine } from "../base/text";
import type { Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import type { Settings } from "../settings/settings";
import { booleanColumn, jsonColumn } from "../store/columns";
import { insertRow, updateRow } from "../store/rows";
import type { Store } from "../store/store";
import { nameKey } from "./names";
import { agentSettings, settingsInForce } from "./settings";

export const GLOBAL_OVERSEER = "global";

export const agentTables = [
  `CREATE TABLE agents (
    id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, switched_on INTEGER NOT NULL DEFAULT 0,
    backend TEXT, model TEXT, job TEXT)`,
  `INSERT INTO agents (id, name, kind) VALUES ('${GLOBAL_OVERSEER}', '${GLOBAL_OVERSEER}', 'overseer')`,
];

export const agentKindColumns = [
  "ALTER TABLE agents ADD COLUMN scope TEXT",
  "ALTER TABLE agents ADD COLUMN project TEXT",
  "ALTER TABLE agents ADD COLUMN settings TEXT NOT NULL DEFAULT '{}'",
  "ALTER TABLE agents ADD COLUMN is_named INTEGER NOT NULL DEFAULT 1",
  "ALTER TABLE agents ADD COLUMN is_automatic INTEGER NOT NULL DEFAULT 0",
  "ALTER TABLE agents ADD COLUMN was_started INTEGER NOT NULL DEFAULT 0",
  "ALTER TABLE agents ADD COLUMN has_begun INTEGER NOT NULL DEFAULT 0",
  "ALTER TABLE agents ADD COLUMN is_deleted INTEGER NOT NULL DEFAULT 0",
  `UPDATE agents SET scope = 'global', settings = json_object('backend', backend, 'model', model, 'job', job),
    was_started = switched_on OR id IN (SELECT key FROM sessions WHERE origin = 'managed' AND cli IS NOT NULL)`,
  "ALTER TABLE agents DROP COLUMN backend",
  "ALTER TABLE agents DROP COLUMN model",
  "ALTER TABLE agents DROP COLUMN job",
];

export const peerColumns = [
  "ALTER TABLE agents ADD COLUMN made_by TEXT",
  "ALTER TABLE agents ADD COLUMN made_at INTEGER",
  "ALTER TABLE agents ADD COLUMN paid_by TEXT",
];

export const agentKind = z.enum(["overseer", "agent"]);
/** What an overseer watches beside the sessions that are assigned to it: everything, one project, or nothing more. */
export const overseerScope = z.enum(["global", "project", "sessions"]);

const agentRow = z.object({
  /** Never changes. Rows refer to an agent by this. */
  id: z.string(),
  name: z.string(),
  /** False while its name is the automatic title. */
  isNamed: booleanColumn,
  kind: agentKind,
  /** Null unless it is an overseer. */
  scope: overseerScope.nullable(),
  project: z.string().nullable(),
  switchedOn: booleanColumn,
  /** False until it is first switched on. */
  wasStarted: booleanColumn,
  /** Its switch follows `overseerPerProject`, since the person has not used it. */
  isAutomatic: booleanColumn,
  /** False until it is first given something to do. */
  hasBegun: booleanColumn,
  isDeleted: booleanColumn,
  /** For a standing peer: the ids of its maker and of the first maker in its line, whose budget it spends from. */
  madeBy: z.string().nullable(),
  paidBy: z.string().nullable(),
  madeAt: z.number().nullable(),
  /** Its own. `settingsInForce` adds the fleet's. */
  settings: jsonColumn(agentSettings),
});
export type Agent = z.infer<typeof agentRow>;

/** The standing agents. Each has one session for life, however often its process is replaced. */
export class Agents {
  constructor(
    private readonly store: Store,
    private readonly sessions: Sessions,
    private readonly settings: Settings,
  ) {}

  all(): Agent[] {
    return this.store.all(agentRow, "SELECT * FROM agents WHERE NOT is_deleted ORDER BY rowid");
  }

  deleted(): Agent[] {
    return this.store.all(agentRow, "SELECT * FROM agents WHERE is_deleted");
  }

  /** The ids of those that share this agent's budget, itself and deleted ones included. */
  onBudgetOf(agentId: string): string[] {
    const sql =
      "SELECT id FROM agents WHERE coalesce(paid_by, id) = (SELECT coalesce(paid_by, id) FROM agents WHERE id = ?)";
    return this.store.all(agentRow.pick({ id: true }), sql, [agentId]).map(({ id }) => id);
  }

  find(idOrName: string): Agent | undefined {
    const byId = this.store.get(agentRow, "SELECT * FROM agents WHERE id = ? AND NOT is_deleted", [idOrName]);
    return byId ?? this.all().find((agent) => nameKey(agent.name) === nameKey(idOrName));
  }

  get(idOrName: string): Agent {
    const agent = this.find(idOrName);
    if (agent) return agent;
    // An agent may be the one who reads this.
    const isHidden = (each: Agent) =>
      each.kind === "agent" && settingsInForce(each, this.settings.read()).visibility === "private";
    const names = this.all().flatMap((each) => (isHidden(each) ? [] : each.name));
    const known = oneLine(names.join(", "), 300);
    throw new OverseerError(
      "not-found",
      `agent: there is no agent "${oneLine(idOrName, 80)}". The agents are: ${known}.`,
    );
  }

  add(draft: Pick<Agent, "name" | "isNamed" | "kind" | "scope" | "project" | "isAutomatic" | "settings">): Agent {
    const id = newId("agent");
    insertRow(this.store, "agents", { ...draft, id, settings: JSON.stringify(draft.settings) });
    return this.get(id);
  }

  /** Returns whether anything changed. */
  update(agent: Agent, { settings, ...others }: Partial<Omit<Agent, "id" | "kind" | "scope" | "project">>): boolean {
    const isSame = JSON.stringify(settings) === JSON.stringify(agent.settings);
    const change = { ...others, settings: isSame ? undefined : JSON.stringify(settings) };
    return updateRow(this.store, "agents", agent.id, change);
  }

  findSession(agent: Agent): Session | undefined {
    return this.sessions.findByKey("managed", agent.id);
  }

  ensureSession({ id, name }: Agent): Session {
    return this.sessions.ensure({ origin: "managed", key: id, name, agent: id, state: "ended", knownBy: "protocol" });
  }
}

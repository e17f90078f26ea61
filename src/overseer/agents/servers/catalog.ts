import { z } from "zod";
import { OverseerError } from "../../base/errors";
import { homePaths } from "../../base/home";
import { oneLine } from "../../base/text";
import type { Settings } from "../../settings/settings";
import { booleanColumn, jsonColumn } from "../../store/columns";
import type { Store } from "../../store/store";
import type { Agent } from "../agents";
import { settingsInForce } from "../settings";
import { type Definition, definition, fingerprintOf, identityOf, MOST_SERVERS } from "./definition";
import { OwnFiles, problemAt } from "./own-file";

export const serverTables = [
  // A shared server has an empty agent_id.
  "CREATE TABLE servers (agent_id TEXT NOT NULL, name TEXT NOT NULL, definition TEXT NOT NULL, PRIMARY KEY (agent_id, name))",
  "CREATE TABLE disconnections (agent_id TEXT NOT NULL, name TEXT NOT NULL, identity TEXT NOT NULL, fingerprint TEXT NOT NULL)",
  `CREATE TABLE server_approvals (
    agent_id TEXT NOT NULL, fingerprint TEXT NOT NULL, card_id TEXT NOT NULL, is_granted INTEGER,
    PRIMARY KEY (agent_id, fingerprint))`,
];

const serverRow = z.object({ name: z.string(), definition: jsonColumn(definition) });
const approvalRow = z.object({ isGranted: booleanColumn.nullable() });
// Two of the person's may differ only in their keys. One of the agent's own must not get by with a small change.
const IS_SAME_SERVER = "agent_id = ?1 AND (name = ?2 OR fingerprint = ?3 OR (?4 AND identity = ?5))";

/** `person` set it for this agent alone, and `agent` wrote it in its `mcp.json`. */
export const serverSource = z.enum(["shared", "person", "agent"]);

export interface Server {
  name: string;
  definition: Definition;
  source: z.infer<typeof serverSource>;
  /** Why it is not to be used, if it is not. */
  bar?: "disconnected" | "declined" | "unapproved" | undefined;
}

/** Which MCP servers each agent has, and which of them it may use. */
export class ServerCatalog {
  private readonly ownFiles = new OwnFiles();

  constructor(private readonly needs: { home: string; store: Store; settings: Settings }) {}

  /** With no agent, the shared ones. An overseer only reads, so it has none. */
  of(agent: Agent | undefined): { servers: Server[]; problems: string[] } {
    if (agent?.kind === "overseer") return { servers: [], problems: [] };
    const shared = this.stored("", "shared");
    if (!agent) return { servers: shared, problems: [] };
    const byName = new Map([...shared, ...this.stored(agent.id, "person")].map((server) => [server.name, server]));
    const own = this.ownFiles.read(this.folderOf(agent));
    const problems = [...own.problems];
    for (const { name, definition, line } of own.entries) {
      if (byName.has(name)) problems.push(problemAt(line, `the person already has a server named ${name}.`));
      else byName.set(name, { name, definition, source: "agent" });
    }
    return { servers: [...byName.values()].map((server) => ({ ...server, bar: this.barOn(agent, server) })), problems };
  }

  get(agent: Agent | undefined, name: string): Server {
    const { servers } = this.of(agent);
    const server = servers.find((each) => each.name === name);
    if (server) return server;
    const known = servers.length > 0 ? `There are: ${oneLine(servers.map((each) => each.name).join(", "), 200)}.` : "";
    const missing = agent ? `${agent.name} has no server` : "there is no shared server";
    throw new OverseerError("not-found", `name: ${missing} "${oneLine(name, 80)}". ${known}`.trim());
  }

  /** Replaces one of the same name. */
  add(agent: Agent | undefined, name: string, server: Definition): void {
    if (agent?.kind === "overseer") throw new OverseerError("refused", "agent: an overseer has no MCP servers.");
    const owner = agent?.id ?? "";
    if (this.stored(owner, "person").filter((each) => each.name !== name).length >= MOST_SERVERS)
      throw new OverseerError("refused", `There are ${MOST_SERVERS} servers already. Remove one first.`);
    this.needs.store.run("INSERT OR REPLACE INTO servers VALUES (?, ?, ?)", [owner, name, JSON.stringify(server)]);
  }

  remove(agent: Agent | undefined, server: Server): void {
    const { store } = this.needs;
    if (agent && server.source === "shared")
      throw new OverseerError("refused", `${server.name} is shared. Disconnect it, or remove it for every agent.`);
    store.run("DELETE FROM servers WHERE agent_id = ? AND name = ?", [agent?.id ?? "", server.name]);
    if (!agent || server.source !== "agent") return;
    store.run("DELETE FROM server_approvals WHERE agent_id = ? AND fingerprint = ? AND is_granted", [
      agent.id,
      fingerprintOf(server.definition),
    ]);
    this.ownFiles.remove(this.folderOf(agent), server.name);
  }

  disconnect(agent: Agent, { name, definition, bar }: Server): void {
    const row = [agent.id, name, identityOf(definition), fingerprintOf(definition)];
    if (bar !== "disconnected") this.needs.store.run("INSERT INTO disconnections VALUES (?, ?, ?, ?)", row);
  }

  /** A command that was declined is asked about again, so that the yes is to what a card shows. */
  connect(agent: Agent, server: Server): void {
    const { store } = this.needs;
    store.run(`DELETE FROM disconnections WHERE ${IS_SAME_SERVER}`, sameServer(agent, server));
    const isDeclined = "agent_id = ? AND fingerprint = ? AND is_granted = 0";
    store.run(`DELETE FROM server_approvals WHERE ${isDeclined}`, [agent.id, fingerprintOf(server.definition)]);
  }

  private barOn(agent: Agent, server: Server): Server["bar"] {
    const { store, settings } = this.needs;
    if (store.get(z.unknown(), `SELECT 1 FROM disconnections WHERE ${IS_SAME_SERVER}`, sameServer(agent, server)))
      return "disconnected";
    if (server.source !== "agent" || "url" in server.definition) return undefined;
    const sql = "SELECT * FROM server_approvals WHERE agent_id = ? AND fingerprint = ?";
    const isGranted = store.get(approvalRow, sql, [agent.id, fingerprintOf(server.definition)])?.isGranted;
    if (isGranted === false) return "declined";
    return isGranted || settingsInForce(agent, settings.read()).permissions === "all" ? undefined : "unapproved";
  }

  private stored(owner: string, source: Server["source"]): Server[] {
    const rows = this.needs.store.all(serverRow, "SELECT * FROM servers WHERE agent_id = ? ORDER BY name", [owner]);
    return rows.map((row) => ({ ...row, source }));
  }

  private folderOf(agent: Agent): string {
    return homePaths(this.needs.home).agent(agent.id);
  }
}

function sameServer({ id }: Agent, { name, definition, source }: Server) {
  return [id, name, fingerprintOf(definition), Number(source === "agent"), identityOf(definition)];
}

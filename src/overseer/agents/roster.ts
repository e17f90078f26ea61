import type { Clock } from "../base/clock";
import { OverseerError } from "../base/errors";
import { requireFolder } from "../base/paths";
import type { Ledger } from "../ledger/ledger";
import type { Failures } from "../sessions/failures";
import type { Sessions } from "../sessions/sessions";
import type { Settings } from "../settings/settings";
import { type Agent, type Agents, GLOBAL_OVERSEER } from "./agents";
import { backendOf } from "./keeping";
import { autoTitle, isReserved } from "./names";
import { agentSettings, type SettingChanges } from "./settings";

export const MOST_AGENTS = 200;

interface Needs {
  clock: Clock;
  ledger: Ledger;
  settings: Settings;
  sessions: Sessions;
  failures: Failures;
  agents: Agents;
}

export interface NewAgent {
  name?: string | null | undefined;
  kind?: Agent["kind"] | null | undefined;
  scope?: Exclude<Agent["scope"], "global"> | undefined;
  project: string | null;
  settings: SettingChanges;
  isAutomatic?: boolean;
}

/** A line for each field that is given. */
function describeChange(change: object): string {
  const shown = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
  const given = Object.entries(change).filter(([, value]) => value !== undefined);
  return given.map(([key, value]) => `${key}: ${shown(value ?? "default")}`).join("\n");
}

const jobOf = ({ job, purpose }: Agent["settings"]) => job ?? purpose;

function requireWorkspace(kind: Agent["kind"], { workspace }: SettingChanges): void {
  if (workspace && kind === "overseer")
    throw new OverseerError("invalid", "workspace: an overseer changes no files, so it has none.");
  if (workspace) requireFolder("workspace", workspace);
}

/** The one writer of agents. Each change goes in the ledger. */
export class Roster {
  constructor(private readonly needs: Needs) {}

  create(draft: NewAgent, actor: string, reason: string | null = null): Agent {
    const { agents, ledger, settings: fleet } = this.needs;
    const { project, isAutomatic = false } = draft;
    const kind = draft.kind ?? (draft.scope || project ? "overseer" : "agent");
    const scope = kind === "agent" ? null : (draft.scope ?? (project ? "project" : "sessions"));
    if (kind === "agent" && (draft.scope || project))
      throw new OverseerError("invalid", "kind: only an overseer has a scope or a project.");
    if ((scope === "project") !== (project !== null))
      throw new OverseerError("invalid", 'project: give one when the scope is "project", and only then.');
    const rival = project && agents.all().find((agent) => agent.project === project);
    if (rival) throw new OverseerError("refused", `project: it has an overseer already, named ${rival.name}.`);
    if (!this.hasRoom()) throw new OverseerError("refused", `There are ${MOST_AGENTS} agents. Delete one first.`);
    requireWorkspace(kind, draft.settings);
    const settings = agentSettings.parse(draft.settings);
    const name = this.nameFor({ kind, project, settings }, draft.name ?? null);
    const agent = agents.add({ name, isNamed: Boolean(draft.name), kind, scope, project, isAutomatic, settings });
    backendOf(agent, fleet.read());
    const detail = describeChange({
      kind,
      scope: scope ?? undefined,
      project: project ?? undefined,
      ...draft.settings,
    });
    ledger.record({ actor, action: "agent.created", summary: `Created ${name}`, detail, reason });
    return agent;
  }

  hasRoom(): boolean {
    return this.needs.agents.all().length < MOST_AGENTS;
  }

  change(agent: Agent, change: SettingChanges & { name?: string | null | undefined }, actor: string, reason?: string) {
    const { agents, sessions, ledger, settings: fleet } = this.needs;
    const { name: typed = agent.isNamed ? agent.name : null, ...changes } = change;
    if (agent.id === GLOBAL_OVERSEER && typed !== agent.name)
      throw new OverseerError("refused", `name: the global overseer is always named ${GLOBAL_OVERSEER}.`);
    requireWorkspace(agent.kind, changes);
    const given = Object.entries(changes).filter(([, value]) => value !== undefined);
    // One backend's model means nothing to another.
    const outdated = changes.backend !== undefined &&
      changes.backend !== agent.settings.backend && { reflectModel: null };
    const settings = agentSettings.parse({ ...agent.settings, ...outdated, ...Object.fromEntries(given) });
    const keepsTitle = typed === null && !agent.isNamed && settings.purpose === agent.settings.purpose;
    const name = keepsTitle ? agent.name : this.nameFor({ ...agent, settings }, typed);
    if (!agents.update(agent, { name, isNamed: typed !== null, settings })) return;
    // Its next wake may be days away.
    if (jobOf(settings) !== jobOf(agent.settings)) agents.update(agent, { hasBegun: false });
    if (changes.backend) backendOf(agents.get(agent.id), fleet.read());
    const session = agents.findSession(agent);
    if (session) sessions.update(session.id, { name });
    const summary = `Changed the ${Object.keys(change).join(", ")} of ${agent.name}`;
    ledger.record({ actor, action: "agent.changed", summary, detail: describeChange(change), reason });
  }

  setSwitch(agent: Agent, switchedOn: boolean, actor: string, how: { reason?: string; isAutomatic?: true } = {}): void {
    const { clock, agents, sessions, failures, ledger } = this.needs;
    const sessionId = agents.ensureSession(agent).id;
    // Switching on again is how the person says "try now".
    failures.clear(sessionId, switchedOn ? "It was started again." : "It was switched off.");
    if (sessions.get(sessionId).isAsleep) sessions.update(sessionId, { isAsleep: false, state: "ended" });
    if (switchedOn) sessions.update(sessionId, { switchedOnAt: clock.now(), archivedWhile: null });
    // The later instruction wins, so reopening will not undo this one.
    else if (sessions.get(sessionId).archivedWhile) sessions.update(sessionId, { archivedWhile: "off" });
    agents.update(agent, { isAutomatic: how.isAutomatic ?? false, ...(switchedOn && { wasStarted: true }) });
    if (!agents.update(agent, { switchedOn })) return;
    const summary = `Switched ${agent.name} ${switchedOn ? "on" : "off"}`;
    const action = switchedOn ? "agent.started" : "agent.stopped";
    ledger.record({ actor, action, summary, sessionId, reason: how.reason });
  }

  /** Its row stays, without its name, since the ledger and its transcripts refer to it. */
  delete(agent: Agent, actor: string): void {
    const { agents, sessions, ledger } = this.needs;
    if (agent.id === GLOBAL_OVERSEER)
      throw new OverseerError("refused", "The global overseer cannot be deleted. Switch it off.");
    this.setSwitch(agent, false, actor, { reason: "It is deleted." });
    for (const { id } of sessions.where("assigned_to = ?", [agent.id])) sessions.update(id, { assignedTo: null });
    agents.update(agent, { isDeleted: true, name: agent.id });
    ledger.record({ actor, action: "agent.deleted", summary: `Deleted ${agent.name}` });
  }

  /** The typed name if it is free, or else the automatic title, numbered until it is. */
  private nameFor(agent: Pick<Agent, "kind" | "project" | "settings"> & { id?: string }, typed: string | null): string {
    const isTaken = (name: string) => isReserved(name) || (this.needs.agents.find(name)?.id ?? agent.id) !== agent.id;
    if (typed && isTaken(typed)) throw new OverseerError("refused", `name: there is an agent named ${typed} already.`);
    if (typed) return typed;
    const title = autoTitle({ ...agent, purpose: agent.settings.purpose });
    let free = title;
    for (let number = 2; isTaken(free); number++) free = `${title} ${number}`;
    return free;
  }
}

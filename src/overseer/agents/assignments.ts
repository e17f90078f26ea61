import { z } from "zod";
import { OverseerError } from "../base/errors";
import { oneLine } from "../base/text";
import type { Cards } from "../inbox/cards";
import { KEEPER, type Ledger } from "../ledger/ledger";
import { isWorker, type Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import type { Store } from "../store/store";
import type { Agent, Agents } from "./agents";
import { nameKey } from "./names";
import type { Watchers } from "./watchers";

export const moveTables = [
  `CREATE TABLE planned_moves (
    agent_id TEXT NOT NULL, session_id TEXT NOT NULL, name TEXT NOT NULL, watcher TEXT, PRIMARY KEY (agent_id, session_id))`,
];

const moveRow = z.object({ sessionId: z.string(), name: z.string(), watcher: z.string().nullable() });
type Move = z.infer<typeof moveRow>;

interface Needs {
  store: Store;
  ledger: Ledger;
  cards: Cards;
  sessions: Sessions;
  agents: Agents;
  watchers: Watchers;
}

/** Pins sessions to overseers: at once, or when a new overseer is running. */
export class Assignments {
  constructor(private readonly needs: Needs) {}

  /** By its id, or by a name that only one live session has. */
  findSession(idOrName: string): Session | undefined {
    const { sessions, agents } = this.needs;
    const agent = agents.find(idOrName);
    const exact = sessions.find(idOrName) ?? (agent && agents.findSession(agent));
    const named = exact
      ? [exact]
      : sessions.where("state <> 'ended'").filter(({ name }) => nameKey(name) === nameKey(idOrName));
    if (named.length <= 1) return named[0];
    const ids = oneLine(named.map(({ id }) => id).join(", "), 200);
    throw new OverseerError("refused", `session: several have that name. Choose one of ${ids}.`);
  }

  getSession(idOrName: string): Session {
    return this.findSession(idOrName) ?? this.needs.sessions.get(idOrName);
  }

  assign(session: Session, overseer: Agent, actor: string, reason?: string): void {
    const { sessions, ledger } = this.needs;
    if (overseer.kind !== "overseer") throw new OverseerError("refused", `${overseer.name} is not an overseer.`);
    if (!overseer.switchedOn)
      throw new OverseerError("refused", `${overseer.name} is not running. Switch it on first.`);
    this.requireWatchable(session);
    if (session.assignedTo === overseer.id) return;
    sessions.update(session.id, { assignedTo: overseer.id });
    const summary = `Assigned ${session.name} to ${overseer.name}`;
    ledger.record({ actor, action: "session.assigned", summary, sessionId: session.id, reason });
  }

  /** It also leaves the overseer that started it, and any that it was to move to. */
  unassign(session: Session, actor: string): void {
    const { store, sessions, agents, ledger } = this.needs;
    const wasPlanned = store.run("DELETE FROM planned_moves WHERE session_id = ?", [session.id]) > 0;
    const leavesStarter = !isWorker(session) && agents.find(session.startedBy ?? "")?.kind === "overseer";
    const startedBy = leavesStarter ? null : session.startedBy;
    if (!wasPlanned && session.assignedTo === null && startedBy === session.startedBy) return;
    sessions.update(session.id, { assignedTo: null, startedBy });
    ledger.record({ actor, action: "session.assigned", summary: `Unassigned ${session.name}`, sessionId: session.id });
  }

  /** `reviewed` is the watcher that the person saw it with. */
  plan(session: Session, overseer: Agent, reviewed = this.otherWatcher(session, overseer)?.id ?? null): void {
    if (overseer.kind !== "overseer") throw new OverseerError("invalid", "sessions: only an overseer watches any.");
    this.requireWatchable(session);
    const row = [overseer.id, session.id, session.name, reviewed];
    this.needs.store.run("INSERT OR REPLACE INTO planned_moves VALUES (?, ?, ?, ?)", row);
  }

  planned({ id }: Agent): Move[] {
    return this.needs.store.all(moveRow, "SELECT * FROM planned_moves WHERE agent_id = ? ORDER BY rowid", [id]);
  }

  reconcile(): undefined {
    const { store, agents } = this.needs;
    store.run("DELETE FROM planned_moves WHERE agent_id IN (SELECT id FROM agents WHERE is_deleted)");
    for (const overseer of agents.all().filter((agent) => agent.switchedOn && this.planned(agent).length > 0)) {
      const state = agents.findSession(overseer)?.state;
      if (state === "idle" || state === "working") store.transaction(() => this.moveTo(overseer));
    }
  }

  private moveTo(overseer: Agent): void {
    const { store, sessions, cards, ledger } = this.needs;
    const conflicts = this.planned(overseer).flatMap(({ sessionId, name, watcher }) => {
      const session = sessions.find(sessionId);
      const reason = session ? this.conflictOf(session, overseer, watcher) : "It is gone.";
      if (session && !reason)
        this.assign(session, overseer, KEEPER, "You chose it for this overseer, which is now running.");
      if (!reason) return [];
      const summary = `Did not move ${name} to ${overseer.name}`;
      ledger.record({ actor: KEEPER, action: "session.not-moved", summary, reason, sessionId });
      return `${name}: ${reason}`;
    });
    store.run("DELETE FROM planned_moves WHERE agent_id = ?", [overseer.id]);
    if (conflicts.length === 0) return;
    const title = `${conflicts.length === 1 ? "A session was" : `${conflicts.length} sessions were`} not moved to ${overseer.name}`;
    cards.raise({ kind: "alert", topic: "not-moved", title, body: conflicts.join("\n"), source: KEEPER });
  }

  private conflictOf(session: Session, overseer: Agent, reviewed: string | null): string | undefined {
    if (session.assignedTo === overseer.id) return undefined;
    const now = this.otherWatcher(session, overseer);
    const changed = now
      ? `It has gone to ${now.name} since you chose it.`
      : "Its watcher has changed since you chose it.";
    return this.whyUnwatchable(session) ?? ((now?.id ?? null) === reviewed ? undefined : changed);
  }

  /** A project's new overseer takes its sessions by starting, which is no conflict. */
  private otherWatcher(session: Session, overseer: Agent): Agent | undefined {
    const { agents, watchers } = this.needs;
    return watchers.watcherFor(
      session,
      agents.all().filter(({ id }) => id !== overseer.id),
    );
  }

  private requireWatchable(session: Session): void {
    const why = this.whyUnwatchable(session);
    if (why) throw new OverseerError("refused", `No overseer can watch ${session.name}. ${why}`);
  }

  private whyUnwatchable(session: Session): string | undefined {
    const { agents, watchers } = this.needs;
    const { agent, mark, project } = session;
    if (isWorker(session)) return "A worker answers to the agent that started it.";
    if (agent !== null && agents.find(agent)?.kind !== "agent") return "An overseer reports only to you.";
    if (watchers.isLeftOut(project)) return "Its project is left out.";
    return mark === "ignore" ? 'It is marked "ignore".' : undefined;
  }
}

import type { Clock } from "../base/clock";
import { OverseerError } from "../base/errors";
import { newId } from "../base/ids";
import { oneLine } from "../base/text";
import { countRow } from "../store/columns";
import { insertRow, updateRow } from "../store/rows";
import type { SqlParams, Store } from "../store/store";
import { type Session, sessionRow } from "./session";

export type SessionChange = Partial<Omit<Session, "seq" | "id" | "origin" | "key" | "createdAt" | "updatedAt">>;
type NewSession = Pick<Session, "origin" | "key" | "name" | "state" | "knownBy"> & Omit<SessionChange, "problems">;

export class Sessions {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {}

  where(condition: string, params: SqlParams = []): Session[] {
    return this.store.all(sessionRow, `SELECT * FROM sessions WHERE ${condition}`, params);
  }

  count(condition: string, params: SqlParams = []): number {
    return this.store.get(countRow, `SELECT count(*) AS count FROM sessions WHERE ${condition}`, params)?.count ?? 0;
  }

  find(id: string | null | undefined): Session | undefined {
    return id ? this.where("id = ?", [id])[0] : undefined;
  }

  get(id: string): Session {
    const session = this.find(id);
    if (!session) throw new OverseerError("not-found", `session: there is no session "${oneLine(id, 80)}".`);
    return session;
  }

  findByKey(origin: Session["origin"], key: string): Session | undefined {
    return this.where("origin = ? AND key = ?", [origin, key])[0];
  }

  /** The session with this origin and key, made from the draft if there is none. */
  ensure(draft: NewSession): Session {
    const existing = this.findByKey(draft.origin, draft.key);
    if (existing) return existing;
    const id = newId("session");
    const now = this.clock.now();
    insertRow(this.store, "sessions", { ...draft, id, createdAt: now, updatedAt: now });
    return this.get(id);
  }

  update(id: string, { problems, ...others }: SessionChange): void {
    const change = { ...others, problems: problems && JSON.stringify(problems) };
    this.store.transaction(() => {
      // This also records the state that it leaves, for the timeline.
      const enters = "UPDATE sessions SET state_since = ? WHERE id = ? AND state <> ?";
      if (change.state) this.store.run(enters, [this.clock.now(), id, change.state]);
      if (updateRow(this.store, "sessions", id, change)) this.touch(id);
    });
  }

  forget(id: string): void {
    this.store.run("DELETE FROM sessions WHERE id = ?", [id]);
  }

  touch(id: string): void {
    updateRow(this.store, "sessions", id, { updatedAt: this.clock.now() });
  }

  /** The name, numbered if a live session in the project has it already. */
  freeName(name: string, project: string | null): string {
    const taken = new Set(this.where("state <> 'ended' AND project IS ?", [project]).map((session) => session.name));
    let free = name;
    for (let number = 2; taken.has(free); number++) free = `${name} ${number}`;
    return free;
  }
}

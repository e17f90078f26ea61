import { type Clock, SECOND_MS } from "../../base/clock";
import { messageOf } from "../../base/errors";
import type { Log } from "../../base/log";
import { type DueAt, earliest } from "../../base/reconcile";
import type { Cards } from "../../inbox/cards";
import { KEEPER } from "../../ledger/ledger";
import { projectOf } from "../../sessions/project";
import type { Sessions } from "../../sessions/sessions";
import type { Settings } from "../../settings/settings";
import type { Collision } from "./collision";
import { type LookNeeds, lookAt, type Seat } from "./looking";
import { cardText } from "./wording";

const TOPIC = "collision";
const AFTER_NEWS_MS = 5 * SECOND_MS;
// A shell command's changes are announced by nothing.
const WHILE_WORKING_MS = 60 * SECOND_MS;

interface Needs extends LookNeeds {
  clock: Clock;
  log: Log;
  settings: Settings;
  sessions: Sessions;
  cards: Cards;
  /** Of the sessions that the audit does not follow, such as workers. */
  otherSeats(): Seat[];
}

/** What makes a collision news again after its card was dismissed: another pair, or a first conflict. */
const marksOf = (found: Collision[]) =>
  found.flatMap(({ sessions, conflicts }) => {
    const pair = sessions.map(({ id }) => id).join();
    return conflicts.length > 0 ? [pair, `${pair} conflict`] : pair;
  });

/** Looks at each project in which two sessions are live, when one of them has done something, and keeps its card. */
export class Collisions {
  private readonly looks = new Map<string, { at: number; news: string; isUnderWay: boolean }>();
  /** By checkout, for sessions that have no project of their own. */
  private readonly projects = new Map<string, string>();

  constructor(private readonly needs: Needs) {}

  async reconcile(): Promise<DueAt> {
    const { collisionRecords } = this.needs;
    const all = this.seats();
    for (const { session, root } of all.length > 1 ? all : [])
      if (!session.project && !this.projects.has(root)) this.projects.set(root, (await projectOf(root)) ?? root);
    const seated = this.seatsByProject();
    collisionRecords.forgetUnwatched();
    for (const [project, found] of collisionRecords.byProject()) this.tell(project, found, seated);
    for (const project of this.looks.keys()) if (!seated.has(project)) this.looks.delete(project);
    return earliest([...seated].map(([project, seats]) => this.lookIfDue(project, seats)));
  }

  private seats(): Seat[] {
    const { settings, sessions, watches, otherSeats } = this.needs;
    if (!settings.read().collisionWarnings) return [];
    const followed = sessions
      .where("state <> 'ended' AND id IN (SELECT id FROM audit_watches)")
      .flatMap((session) => watches.where("id = ?", [session.id]).map(({ root }): Seat => ({ session, root })));
    const bySession = new Map([...otherSeats(), ...followed].map((seat) => [seat.session.id, seat]));
    return [...bySession.values()].filter(({ session }) => session.mark !== "ignore");
  }

  private seatsByProject(): Map<string, Seat[]> {
    const projects = new Map<string, Seat[]>();
    for (const seat of this.seats().sort((one, other) => one.session.seq - other.session.seq)) {
      const project = seat.session.project ?? this.projects.get(seat.root) ?? seat.root;
      projects.set(project, [...(projects.get(project) ?? []), seat]);
    }
    return new Map([...projects].filter(([, together]) => together.length > 1));
  }

  private lookIfDue(project: string, seats: Seat[]): DueAt {
    const { clock, log, watches, auditor, collisionRecords } = this.needs;
    const doings = seats.map(({ session: { id, state } }) => {
      const { asked, baseline } = watches.find(id) ?? {};
      return [id, state, asked, baseline?.tree, collisionRecords.editsOf(id).at(-1)?.seq];
    });
    const [now, news, last] = [clock.now(), JSON.stringify(doings), this.looks.get(project)];
    if (last) {
      if (last.news === news && !seats.some(({ session }) => session.state === "working")) return undefined;
      const dueAt = last.at + (last.news === news ? WHILE_WORKING_MS : AFTER_NEWS_MS);
      if (last.isUnderWay) return Math.max(dueAt, now + SECOND_MS);
      if (now < dueAt && now >= last.at) return dueAt;
    }
    const look = { at: now, news, isUnderWay: true };
    this.looks.set(project, look);
    lookAt(this.needs, project, seats)
      .then((found) => auditor.isStopped || this.tell(project, found, this.seatsByProject()))
      .catch((error: unknown) => auditor.isStopped || log("warn", `No look for collisions: ${messageOf(error)}`))
      .finally(() => Object.assign(look, { isUnderWay: false }));
    return undefined;
  }

  private tell(project: string, seen: Collision[], seated: Map<string, Seat[]>): void {
    const { store, cards, collisionRecords } = this.needs;
    const live = new Set(seated.get(project)?.map(({ session }) => session.id));
    const found = seen.filter(({ sessions }) => sessions.every(({ id }) => live.has(id)));
    const before = collisionRecords.byProject().get(project) ?? [];
    if (JSON.stringify(found) === JSON.stringify(before)) return;
    store.transaction(() => {
      collisionRecords.save(project, found);
      const [open, told] = [cards.findOpen(TOPIC, project), marksOf(before)];
      if (found.length === 0) return cards.withdraw(open, "The sessions no longer collide.");
      const text = cardText(project, found);
      if (marksOf(found).some((mark) => !told.includes(mark)))
        cards.raise({ kind: "alert", topic: TOPIC, key: project, source: KEEPER, project, ...text });
      else if (open) cards.rewrite(open, text.body, text.title);
    });
  }
}

import { z } from "zod";
import { type Clock, MINUTE_MS } from "../base/clock";
import type { Store } from "../store/store";

export const absenceTables = [
  "CREATE TABLE absences (id INTEGER PRIMARY KEY CHECK (id = 1), seen_at INTEGER NOT NULL, left_at INTEGER, back_at INTEGER)",
];

const SHORTEST_ABSENCE_MS = 15 * MINUTE_MS;

const row = z.object({ seenAt: z.number(), leftAt: z.number().nullable(), backAt: z.number().nullable() });

/** `from` is 0 for a person who has never been at the inbox. */
export interface Absence {
  from: number;
  to: number;
}

/** When the person was last at the inbox, in any window, and the latest time that they stayed away from it. */
export class Absences {
  constructor(private readonly needs: { store: Store; clock: Clock }) {}

  /** The one that is going on, or else the last, until the person has read about it. */
  latest(): Absence | undefined {
    const now = this.needs.clock.now();
    const { seenAt = 0, leftAt = null, backAt = null } = this.needs.store.get(row, "SELECT * FROM absences") ?? {};
    if (now - seenAt >= SHORTEST_ABSENCE_MS) return { from: seenAt, to: now };
    return leftAt === null || backAt === null ? undefined : { from: leftAt, to: backAt };
  }

  noteVisit(hasRead: boolean): void {
    const { from = null, to = null } = (hasRead ? undefined : this.latest()) ?? {};
    this.needs.store.run("INSERT OR REPLACE INTO absences VALUES (1, ?, ?, ?)", [this.needs.clock.now(), from, to]);
  }
}

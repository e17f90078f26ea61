import { z } from "zod";
import { updateRow } from "../store/rows";
import type { Store } from "../store/store";
import { owner as ownerField } from "./item";
import type { Owner } from "./owner";

export const progressTables = [
  `CREATE TABLE memory_progress (
    id TEXT PRIMARY KEY, compacted_at INTEGER, scribe_state TEXT, cursor TEXT, last_pass_at INTEGER, next_pass_at INTEGER,
    unread_characters INTEGER NOT NULL DEFAULT 0, unread_since INTEGER, failure TEXT, failed_at INTEGER, warned_at INTEGER,
    catching_up_until INTEGER)`,
];

export const progress = z.object({
  /** When a conversation that holds this memory was last compacted. */
  compactedAt: z.number().nullable().default(null),
  /** Null until a scribe reports. */
  scribeState: z.enum(["off", "waiting", "reading"]).nullable().default(null),
  /** How far the scribe has read, in its own terms. */
  cursor: z.string().nullable().default(null),
  lastPassAt: z.number().nullable().default(null),
  nextPassAt: z.number().nullable().default(null),
  unreadCharacters: z.int().default(0),
  /** When the oldest unread thing was said. */
  unreadSince: z.number().nullable().default(null),
  /** The scribe is back from an absence, and is not behind before this. */
  catchingUpUntil: z.number().nullable().default(null),
  /** Why the last pass failed. Null once one succeeds. */
  failure: z.string().nullable().default(null),
  failedAt: z.number().nullable().default(null),
  /** When the person was told of the present trouble. */
  warnedAt: z.number().nullable().default(null),
});
export type Progress = z.infer<typeof progress>;

/** How far each memory has kept up with its conversation. The scribe reports here, and the health view reads it. */
export class MemoryProgress {
  constructor(private readonly store: Store) {}

  of(owner: Owner): Progress {
    return this.store.get(progress, "SELECT * FROM memory_progress WHERE id = ?", [owner]) ?? progress.parse({});
  }

  owners(): Owner[] {
    return this.store.all(z.object({ id: ownerField }), "SELECT id FROM memory_progress").map(({ id }) => id);
  }

  /** Values that it has already cost no write. */
  report(owner: Owner, change: Partial<Progress>): void {
    this.store.transaction(() => {
      this.store.run("INSERT OR IGNORE INTO memory_progress (id) VALUES (?)", [owner]);
      updateRow(this.store, "memory_progress", owner, change);
    });
  }
}

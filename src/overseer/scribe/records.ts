import { z } from "zod";
import { updateRow } from "../store/rows";
import type { Store } from "../store/store";

export const SCRIBE = "scribe";

export const scribeTables = [
  `CREATE TABLE scribes (
    id TEXT PRIMARY KEY, said_count INTEGER NOT NULL DEFAULT 0, last_said_at INTEGER,
    worker TEXT, reads_through INTEGER NOT NULL DEFAULT 0, proposals INTEGER NOT NULL DEFAULT 0,
    patterns INTEGER NOT NULL DEFAULT 0, suggestions INTEGER NOT NULL DEFAULT 0,
    setbacks INTEGER NOT NULL DEFAULT 0, setback_at INTEGER)`,
];

const count = z.int().default(0);
const scribeRow = z.object({
  /** The number of the latest message of its agent's conversation. */
  saidCount: count,
  lastSaidAt: z.number().nullable().default(null),
  /** The id of the worker of the pass that is under way. */
  worker: z.string().nullable().default(null),
  /** The last message that this pass was given, and what it has proposed. */
  readsThrough: count,
  proposals: count,
  patterns: count,
  suggestions: count,
  /** How many passes in a row did not finish, and when the last one ended. */
  setbacks: count,
  setbackAt: z.number().nullable().default(null),
});
export type ScribeRecord = z.infer<typeof scribeRow>;

/** Each scribe's own bookkeeping, by its agent's id. What others see of it is in `MemoryProgress`. */
export class ScribeRecords {
  constructor(private readonly store: Store) {}

  of(agentId: string): ScribeRecord {
    return this.store.get(scribeRow, "SELECT * FROM scribes WHERE id = ?", [agentId]) ?? scribeRow.parse({});
  }

  update(agentId: string, change: Partial<ScribeRecord>): void {
    this.store.transaction(() => {
      this.store.run("INSERT OR IGNORE INTO scribes (id) VALUES (?)", [agentId]);
      updateRow(this.store, "scribes", agentId, change);
    });
  }
}

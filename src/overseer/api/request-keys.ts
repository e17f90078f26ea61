import { z } from "zod";
import { type Clock, HOUR_MS } from "../base/clock";
import { digest } from "../base/ids";
import { LIMITS } from "../base/limits";
import { jsonColumn } from "../store/columns";
import { insertRow } from "../store/rows";
import type { Store } from "../store/store";

export const requestTables = ["CREATE TABLE requests (id TEXT PRIMARY KEY, at INTEGER NOT NULL, output TEXT NOT NULL)"];

const REMEMBERED_MS = HOUR_MS;
const CALLER_DIGITS = 8;
const ROW_BYTES = 100;
const rememberedRow = z.object({ output: jsonColumn(z.unknown()) });

const PAST_ITS_CALLERS_SHARE = `SELECT id FROM (
  SELECT id, sum(length(output) + ${ROW_BYTES}) OVER (
    PARTITION BY substr(id, 1, ${CALLER_DIGITS}) ORDER BY at DESC, rowid DESC) AS bytes
  FROM requests) WHERE bytes > ?`;

/** The answers to calls that changed something, so that a repeat under the same key takes no second effect. */
export class RequestKeys {
  private addedBytes = 0;

  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {}

  /** It begins with its caller's digest, so that a flood pushes out only its own answers. */
  idOf(caller: string, operation: string, requestKey: string): string {
    return digest(caller).slice(0, CALLER_DIGITS) + digest(JSON.stringify([caller, operation, requestKey]));
  }

  recall(id: string | undefined) {
    return id ? this.store.get(rememberedRow, "SELECT output FROM requests WHERE id = ?", [id]) : undefined;
  }

  remember(id: string, answer: unknown): void {
    const output = JSON.stringify(answer);
    if (this.addedBytes > LIMITS.rememberedAnswerBytes) this.trim();
    insertRow(this.store, "requests", { id, at: this.clock.now(), output });
    this.addedBytes += output.length + ROW_BYTES;
  }

  forgetOld(): void {
    this.store.run("DELETE FROM requests WHERE at < ?", [this.clock.now() - REMEMBERED_MS]);
  }

  private trim(): void {
    this.store.run(`DELETE FROM requests WHERE id IN (${PAST_ITS_CALLERS_SHARE})`, [LIMITS.rememberedAnswerBytes]);
    this.addedBytes = 0;
  }
}

import { join } from "node:path";
import type { z } from "zod";
import { type Clock, DAY_MS } from "../base/clock";
import { OverseerError } from "../base/errors";
import { digest } from "../base/ids";
import type { Log } from "../base/log";
import { jsonColumn } from "./columns";
import type { Disk } from "./disk";
import { appendLine } from "./files";
import { linesBackwards } from "./lines-backwards";
import { diskError } from "./storage-errors";

const KEEP_MS = 30 * DAY_MS;
const DAY_FILE = /^(\d{4}-\d\d-\d\d)\.jsonl$/;
const CURSOR = /^(\d{4}-\d\d-\d\d):(\d{1,15})$/;
/** No path syntax, no capitals for a file system to fold, and a hyphen, which no Windows device name has. */
const PLAIN_ID = /^[a-z0-9]{1,32}-[a-z0-9-]{1,64}$/;

export interface TranscriptPage<Entry> {
  readonly entries: Entry[];
  /** Pass it as `before` for the older entries. Undefined when there are none. */
  readonly next: string | undefined;
}

/** What each session said and did, in one append-only file for each session and UTC day. */
export class Transcripts {
  private failing = false;

  constructor(private readonly options: { disk: Disk; folder: string; clock: Clock; log: Log }) {}

  /** Never throws: a lost line must not stop an agent. */
  append(sessionId: string, entry: object): void {
    const { disk, folder, clock, log } = this.options;
    try {
      appendLine(disk, this.pathOf(sessionId, dayOf(clock.now())), JSON.stringify(entry));
      this.failing = false;
    } catch (error) {
      if (!this.failing) log("error", diskError("Transcript entries are being dropped", folder, error).message);
      this.failing = true;
    }
  }

  /** Newest first. Lines that are torn, or do not fit the schema, are passed over. */
  page<Entry>(
    sessionId: string,
    entrySchema: z.ZodType<Entry>,
    { before, limit }: { before?: string; limit: number },
  ): TranscriptPage<Entry> {
    const line = jsonColumn(entrySchema);
    const entries: Entry[] = [];
    let cursor = before;
    try {
      for (const { text, position } of this.linesBefore(sessionId, before)) {
        const parsed = line.safeParse(text);
        if (!parsed.success) continue;
        if (entries.length >= limit) return { entries, next: cursor };
        entries.push(parsed.data);
        cursor = position;
      }
    } catch (error) {
      throw diskError("The transcript cannot be read", this.options.folder, error);
    }
    return { entries, next: undefined };
  }

  /** Removes the days that ended over 30 days ago. Never throws. */
  prune(): void {
    const { disk, folder, clock } = this.options;
    const oldestKept = dayOf(clock.now() - KEEP_MS);
    this.tryToPrune(() => {
      for (const name of disk.list(folder)) this.tryToPrune(() => this.pruneSession(join(folder, name), oldestKept));
    });
  }

  private pruneSession(sessionFolder: string, oldestKept: string): void {
    const { disk } = this.options;
    const expired = this.daysIn(sessionFolder).filter((day) => day < oldestKept);
    for (const day of expired) disk.remove(join(sessionFolder, `${day}.jsonl`));
    if (expired.length > 0 && disk.list(sessionFolder).length === 0) disk.remove(sessionFolder);
  }

  private tryToPrune(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.options.log("warn", diskError("Old transcripts were not removed", this.options.folder, error).message);
    }
  }

  private *linesBefore(sessionId: string, before: string | undefined) {
    const { disk } = this.options;
    const cursor = before === undefined ? undefined : parseCursor(before);
    for (const day of this.daysIn(this.folderOf(sessionId)).sort().reverse()) {
      if (cursor && day > cursor.day) continue;
      const path = this.pathOf(sessionId, day);
      const end = Math.min(disk.sizeBytes(path) ?? 0, day === cursor?.day ? cursor.offset : Infinity);
      for (const { text, start } of linesBackwards(disk, path, end)) yield { text, position: `${day}:${start}` };
    }
  }

  private daysIn(sessionFolder: string): string[] {
    return this.options.disk.list(sessionFolder).flatMap((name) => DAY_FILE.exec(name)?.[1] ?? []);
  }

  private folderOf(sessionId: string): string {
    return join(this.options.folder, PLAIN_ID.test(sessionId) ? sessionId : digest(sessionId));
  }

  private pathOf(sessionId: string, day: string): string {
    return join(this.folderOf(sessionId), `${day}.jsonl`);
  }
}

function dayOf(timeMs: number): string {
  return new Date(timeMs).toISOString().slice(0, 10);
}

function parseCursor(cursor: string): { day: string; offset: number } {
  const [, day, offset] = CURSOR.exec(cursor) ?? [];
  if (day) return { day, offset: Number(offset) };
  throw new OverseerError("invalid", "before: this is not a cursor. Pass the `next` of an earlier page.");
}

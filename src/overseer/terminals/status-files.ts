import { type FSWatcher, readFileSync, statSync, watch } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Session } from "../sessions/session";
import type { Store } from "../store/store";

export const statusFolderTables = ["CREATE TABLE status_folders (session_id TEXT PRIMARY KEY, folder TEXT NOT NULL)"];

const LARGEST_BYTES = 20_000;
const folderRow = z.object({ id: z.string(), pid: z.int(), folder: z.string() });
const statusFile = z.object({
  pid: z.int(),
  entrypoint: z.literal("cli"),
  status: z.enum(["idle", "busy", "waiting"]),
  statusUpdatedAt: z.number(),
});
const KINDS = { idle: "ready", busy: "working", waiting: "dialog" } as const;

/** What an agent is doing, by a source other than its hooks. A `dialog` may be a menu that the person opened. */
export interface Outlook {
  kind: "ready" | "working" | "dialog";
  since: number;
  dialogGoneAt: number;
  knownBy: Session["knownBy"];
}

/**
 * Claude Code keeps each process's status in a file, `PID.json`. That tells of Esc and of open menus, which fire no hook, and
 * needs no screen. The file is not documented, so one that is missing or different says nothing.
 */
export class StatusFiles {
  private outlooks = new Map<string, Outlook>();
  private readonly watchers = new Map<string, FSWatcher>();

  constructor(private readonly needs: { store: Store; onChange(): void }) {}

  note(session: Session, folder: string): void {
    this.needs.store.run("INSERT OR IGNORE INTO status_folders (session_id, folder) VALUES (?, ?)", [
      session.id,
      folder,
    ]);
  }

  of(session: Session): Outlook | undefined {
    return this.outlooks.get(session.id);
  }

  reconcile(): undefined {
    const { store, onChange } = this.needs;
    store.run("DELETE FROM status_folders WHERE session_id NOT IN (SELECT id FROM sessions WHERE pid IS NOT NULL)");
    const live = store.all(folderRow, "SELECT id, pid, folder FROM status_folders JOIN sessions ON id = session_id");
    this.watchOnly(new Set(live.map(({ folder }) => folder)));
    const before = this.outlooks;
    this.outlooks = new Map();
    for (const { id, pid, folder } of live) {
      const outlook = outlookIn(join(folder, `${pid}.json`), pid, before.get(id));
      if (outlook) this.outlooks.set(id, outlook);
      if (before.get(id)?.kind === "dialog" && outlook?.kind !== "dialog") onChange();
    }
  }

  close(): void {
    this.watchOnly(new Set());
  }

  private watchOnly(folders: Set<string>): void {
    for (const [folder, watcher] of this.watchers)
      if (!folders.has(folder) && this.watchers.delete(folder)) watcher.close();
    for (const folder of [...folders].filter((each) => !this.watchers.has(each))) {
      try {
        const watcher = watch(folder, { persistent: false }, () => this.needs.onChange());
        this.watchers.set(
          folder,
          watcher.on("error", () => this.watchers.delete(folder)),
        );
      } catch {
        // The keeper's own rounds still read it, and try again.
      }
    }
  }
}

function outlookIn(path: string, pid: number, before: Outlook | undefined): Outlook | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > LARGEST_BYTES) return undefined;
    const file = statusFile.safeParse(JSON.parse(readFileSync(path, "utf8"))).data;
    if (file?.pid !== pid) return undefined;
    const [kind, since] = [KINDS[file.status], file.statusUpdatedAt];
    const dialogGoneAt = before?.kind === "dialog" && kind !== "dialog" ? since : (before?.dialogGoneAt ?? 0);
    return { kind, since, dialogGoneAt, knownBy: "process" };
  } catch (error) {
    // It was caught half written.
    return error instanceof SyntaxError ? before : undefined;
  }
}

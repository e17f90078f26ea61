import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { type Clock, DAY_MS, HOUR_MS } from "../base/clock";
import { messageOf } from "../base/errors";
import { homePaths } from "../base/home";
import { newId } from "../base/ids";
import type { Log } from "../base/log";
import type { Sessions } from "../sessions/sessions";
import type { Store } from "../store/store";
import type { Auditor } from "./auditor";
import type { Watch, Watches } from "./watches";

const LOGS_KEPT_MS = 7 * DAY_MS;

interface Needs {
  home: string;
  store: Store;
  clock: Clock;
  log: Log;
  sessions: Sessions;
  watches: Watches;
  auditor: Auditor;
}

/** What audits keep in the home: each session's baseline, and the logs of commands. */
export class Baselines {
  private readonly underWay = new Map<string, Promise<void>>();
  private prunedAt = 0;

  constructor(private readonly needs: Needs) {}

  /** It never fails. A session that can have no baseline says so, and its next prompt tries again. */
  take(watch: Watch): Promise<void> {
    const taking =
      this.underWay.get(watch.id) ??
      this.record(watch)
        .catch((error: unknown) => this.needs.log("warn", `A baseline was not saved: ${messageOf(error)}`))
        .finally(() => this.underWay.delete(watch.id));
    this.underWay.set(watch.id, taking);
    return taking;
  }

  newLogFolder(): string {
    return join(homePaths(this.needs.home).auditLogs, `${this.needs.clock.now()}-${newId("audit")}`);
  }

  async reconcile(): Promise<void> {
    const { clock, watches } = this.needs;
    for (const watch of watches.where("baseline IS NULL")) void this.take(watch);
    if (Math.abs(clock.now() - this.prunedAt) < HOUR_MS) return;
    this.prunedAt = clock.now();
    await this.prune();
  }

  private async record({ id, root }: Watch): Promise<void> {
    const { home, store, sessions, watches, auditor } = this.needs;
    try {
      watches.update(id, { baseline: await auditor.takeBaseline(root, join(homePaths(home).baselines, id)) });
    } catch (error) {
      if (auditor.isStopped) return;
      store.transaction(() => {
        watches.remove(id);
        sessions.update(id, { verdict: "unjudged", verdictDetail: `No baseline could be taken: ${messageOf(error)}` });
      });
    }
  }

  private async prune(): Promise<void> {
    const { home, store, clock, watches } = this.needs;
    const paths = homePaths(home);
    const isWanted = `SELECT id FROM sessions WHERE state <> 'ended' OR updated_at > ?
      OR id IN (SELECT session_id FROM cards WHERE status = 'open' AND topic = 'audit')`;
    for (const { id } of watches.where(`id NOT IN (${isWanted})`, [clock.now() - DAY_MS])) {
      store.transaction(() => {
        watches.remove(id);
        // Not through `sessions`, which would list it as recent again.
        store.run("UPDATE sessions SET verdict = NULL, verdict_detail = NULL WHERE id = ?", [id]);
      });
    }
    await removeFrom(paths.baselines, (name) => !watches.find(name));
    await removeFrom(paths.auditLogs, (name) => Number.parseInt(name, 10) < clock.now() - LOGS_KEPT_MS);
  }
}

async function removeFrom(folder: string, isUnwanted: (name: string) => boolean): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    if (isUnwanted(name)) await rm(join(folder, name), { recursive: true, force: true });
  }
}

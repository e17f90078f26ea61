import { setTimeout as delay } from "node:timers/promises";
import type * as vscode from "vscode";
import { messageOf } from "../overseer/base/errors";
import type { Log } from "../overseer/base/log";
import { EVERYTHING, type HostAccess } from "./host-access";

/** In a flood of changes, a window would otherwise do nothing but fetch. */
const FOLLOWING_REST_MS = 25;

/** Runs `work` one at a time. However often it is asked for meanwhile, it runs once more afterwards, `restMs` later. */
export function serially(work: () => Promise<unknown>, log: Log, restMs = 0): () => void {
  let state: "idle" | "running" | "wanted-again" = "idle";
  const run = () => {
    if (state !== "idle") {
      state = "wanted-again";
      return;
    }
    state = "running";
    void work()
      .catch((error: unknown) => log("warn", messageOf(error)))
      .then(async () => {
        if (state === "wanted-again" && restMs > 0) await delay(restMs);
        const isWanted = state === "wanted-again";
        state = "idle";
        if (isWanted) run();
      });
  };
  return run;
}

/** Runs `work` whenever one of the topics changes, and after joining a host. */
export function follow(host: HostAccess, topics: string[], work: () => Promise<unknown>, log: Log): vscode.Disposable {
  const run = serially(work, log, FOLLOWING_REST_MS);
  return host.onChange((changed) => {
    if (changed.has(EVERYTHING) || topics.some((topic) => changed.has(topic))) run();
  });
}

/** Longer work on a change of cards awaits this, or the badge's one call and its drawing would wait behind it. */
export const afterBadge = () => delay(30);

import { existsSync, mkdirSync, readdirSync, rmSync, watch } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { codeOf, messageOf } from "../base/errors";
import { homePaths } from "../base/home";
import { LIMITS } from "../base/limits";
import type { Log } from "../base/log";
import { readJsonFile, replaceFile } from "../install/files";
import type { RawTerminalReport } from "../terminals/events";

const spooled = z.object({ requestKey: z.string(), report: z.unknown() });

function filesIn(folder: string): string[] {
  return existsSync(folder)
    ? readdirSync(folder)
        .filter((name) => /^\d.*\.json$/.test(name))
        .sort()
    : [];
}

/** The oldest of the agent that has most: the newest events say what it waits for now, and it buries no other's. */
function surplusOf(names: string[]): string[] {
  const surplus = names.length + 1 - LIMITS.spooledReports;
  if (surplus <= 0) return [];
  const byAgent = new Map<string | undefined, string[]>();
  for (const name of names) {
    const pid = name.split("-")[1];
    byAgent.set(pid, [...(byAgent.get(pid) ?? []), name]);
  }
  const [most = []] = [...byAgent.values()].sort((one, other) => other.length - one.length);
  return most.slice(0, surplus);
}

/** Leaves a hook's report for the next host, so that a question asked during a reload is not lost. */
export function spoolReport(home: string, requestKey: string, report: RawTerminalReport): void {
  const { spool, store } = homePaths(home);
  // No host ever ran here, so none is coming.
  if (!existsSync(store)) return;
  for (const name of surplusOf(filesIn(spool))) rmSync(join(spool, name), { force: true });
  const name = `${String(Math.floor(report.at)).padStart(15, "0")}-${report.pid}-${requestKey}.json`;
  replaceFile(join(spool, name), JSON.stringify({ requestKey, report }), 0o600);
}

/** A hook that found no host may finish writing after the next one has looked. Returns a function that stops watching. */
export function watchSpool(home: string, log: Log, onArrival: () => void): () => void {
  const { spool } = homePaths(home);
  const warn = (error: unknown) => log("warn", `Late reports wait for the keeper's next pass: ${messageOf(error)}`);
  try {
    mkdirSync(spool, { recursive: true, mode: 0o700 });
    const watcher = watch(spool, onArrival).on("error", warn);
    return () => watcher.close();
  } catch (error) {
    warn(error);
    return () => {};
  }
}

export async function drainSpool(
  home: string,
  log: Log,
  take: (requestKey: string, report: unknown) => Promise<unknown>,
) {
  const { spool } = homePaths(home);
  for (const name of filesIn(spool)) {
    try {
      const { requestKey, report } = spooled.parse(readJsonFile(join(spool, name)));
      await take(requestKey, report);
    } catch (error) {
      if (codeOf(error) === "storage") throw error;
      log("warn", `Dropped the spooled report ${name}: ${messageOf(error)}`);
    }
    rmSync(join(spool, name), { force: true });
  }
}

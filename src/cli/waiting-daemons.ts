import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { homePaths } from "../overseer/base/home";
import { lineageOf, type ProcessId, stillRunning } from "../overseer/base/process-table";
import { readJsonFile, replaceFile } from "../overseer/install/files";

const processId = z.object({ pid: z.int(), startedAt: z.string() });

/** A daemon that waits for the lock serves nothing, so a note is how `daemon stop` finds it. Returns the undoing. */
export async function noteWaiting(home: string): Promise<() => void> {
  const path = join(homePaths(home).waitingDaemons, `${process.pid}.json`);
  await waitingDaemons(home);
  replaceFile(path, JSON.stringify((await lineageOf(process.pid))[0]), 0o600);
  return () => rmSync(path, { force: true });
}

/** Also clears away the notes of those that were killed. */
export async function waitingDaemons(home: string): Promise<ProcessId[]> {
  const folder = homePaths(home).waitingDaemons;
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /^\d+\.json$/.test(name)) : [];
  const noted = names.flatMap((name) => {
    try {
      return { ...processId.parse(readJsonFile(join(folder, name))), name };
    } catch {
      // It has just gone, or is damaged. Neither may keep a daemon from starting.
      return [];
    }
  });
  const running = await stillRunning(noted);
  for (const gone of noted.filter((each) => !running.includes(each))) rmSync(join(folder, gone.name), { force: true });
  return running;
}

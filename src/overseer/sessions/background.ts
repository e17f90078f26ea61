import { readFile } from "node:fs/promises";
import type { Clock } from "../base/clock";
import { messageOf } from "../base/errors";
import type { Log } from "../base/log";
import type { ProcessRow } from "../base/process-listings";
import { isParentOf, type ProcessId } from "../base/process-table";
import type { Followed, RunProcesses } from "./run-processes";

const LOOK_HOLDS_MS = 60_000;

type FollowedRun = Followed & { sessionId: string };

interface Needs {
  clock: Clock;
  log: Log;
  processes: RunProcesses;
  onLooked(): void;
}

/**
 * What a run's commands left behind. The CLIs give each command a process group, and keep their own later helpers in
 * theirs. An attached process still descends from the backend, and would end with it.
 */
export function leftRunning(members: ProcessRow[], own: ProcessId[]) {
  const backend = members.filter((row) =>
    own.some(({ pid, startedAt }) => pid === row.pid && startedAt === row.startedAt),
  );
  const family = new Set(backend);
  // A sandbox's first process adopts the orphans in it, as the system's does outside.
  const adopts = (parent: ProcessRow) => parent.name === "bwrap" && backend.includes(parent);
  for (const parent of family)
    for (const row of members) if (isParentOf(parent, row) && !adopts(parent)) family.add(row);
  return members
    .filter((row) => !family.has(row) || !backend.some(({ groupId }) => groupId === row.groupId))
    .map((row) => ({ ...row, isAttached: family.has(row) }));
}

/** Its pid here, and then in each sandbox that it is in. An agent can use only the one in its own. */
async function pidsOf(pid: number): Promise<number[]> {
  const status = await readFile(`/proc/${pid}/status`, "utf8").catch(() => "");
  return /^NSpid:(.*)/m.exec(status)?.[1]?.trim().split(/\s+/).map(Number) ?? [];
}

/** The processes that standing agents leave running. They outlast its sleep and the host, and end when it is stopped. */
export class Background {
  private readonly runs = new Map<string, FollowedRun>();
  private readonly looks = new Map<string, { activeAt: number; at: number; holdsAwake: boolean }>();
  private readonly ending = new Set<Promise<void>>();

  constructor(private readonly needs: Needs) {}

  /** Call it before the run's first prompt. */
  async follow(runId: string, sessionId: string): Promise<void> {
    if (this.runs.has(runId)) return;
    const own = await this.needs.processes.list(runId, []);
    if (own.length === 0) return;
    const run = { sessionId, own, seen: [], isOver: false };
    this.runs.set(runId, run);
    this.needs.processes.noteFollowed(runId, run);
  }

  /** Takes over a run of the last host's. If that host was killed, the run's backend has yet to be ended. */
  async adopt(runId: string, sessionId: string, run: Followed): Promise<void> {
    this.runs.set(runId, { ...run, sessionId });
    // The backend may have gone too, and then only their group tells its helpers from its commands.
    if (!run.isOver) await this.release(runId, ({ groupId }) => run.own.some(({ pid }) => pid === groupId));
  }

  /** The topmost of each family. Only Linux shows a command line cheaply. */
  async list(sessionId: string): Promise<{ pid: number; command: string }[]> {
    const rows = await this.look(sessionId);
    const heads = rows.filter((row) => !rows.some((parent) => isParentOf(parent, row)));
    const own = this.of(sessionId).flatMap(([, run]) => run.own);
    const depth = Math.max(1, ...(await Promise.all(own.map(({ pid }) => pidsOf(pid)))).map(({ length }) => length));
    return Promise.all(
      heads.map(async ({ pid, name }) => {
        const line = await readFile(`/proc/${pid}/cmdline`, "utf8").catch(() => "");
        return { pid: (await pidsOf(pid))[depth - 1] ?? pid, command: line.replaceAll("\0", " ").trim() || name };
      }),
    );
  }

  /** Whether ending its backend would end work of its own. True until that is known, which `onLooked` announces. */
  holdsAwake(sessionId: string, activeAt: number): boolean {
    const { clock, log, onLooked } = this.needs;
    if (!this.of(sessionId).some(([, run]) => !run.isOver)) return false;
    const last = this.looks.get(sessionId);
    if (last?.activeAt === activeAt && Math.abs(clock.now() - last.at) < LOOK_HOLDS_MS) return last.holdsAwake;
    const look = { activeAt, at: clock.now(), holdsAwake: true };
    this.looks.set(sessionId, look);
    this.look(sessionId).then(
      (rows) => {
        look.holdsAwake = rows.some(({ isAttached }) => isAttached);
        if (!look.holdsAwake) onLooked();
      },
      (error: unknown) => log("warn", `Could not list background processes: ${messageOf(error)}`),
    );
    return true;
  }

  /** Ends a run's backend, and spares what can run without it. */
  async release(runId: string, isBackends = (_row: ProcessRow) => false): Promise<void> {
    const { processes } = this.needs;
    const run = this.runs.get(runId);
    const left = run ? leftRunning(await processes.list(runId, run.seen), run.own) : [];
    const spared = left.filter((row) => !row.isAttached && !isBackends(row));
    if (!run || spared.length === 0) return this.end(runId);
    await processes.endAllBut(runId, spared);
    Object.assign(run, { seen: spared, isOver: true });
    processes.noteFollowed(runId, run);
  }

  /** Ends what this session's earlier runs left, or every session's. */
  async endLeft(sessionId?: string): Promise<void> {
    for (const [runId, { isOver }] of this.of(sessionId)) {
      if (!isOver) continue;
      const ended: Promise<void> = this.end(runId)
        .catch((error: unknown) => this.needs.log("error", messageOf(error)))
        .finally(() => this.ending.delete(ended));
      this.ending.add(ended);
    }
    await this.endingsDone();
  }

  async endingsDone(): Promise<void> {
    await Promise.all(this.ending);
  }

  private end(runId: string): Promise<void> {
    const seen = this.runs.get(runId)?.seen;
    this.runs.delete(runId);
    return this.needs.processes.end(runId, { seen });
  }

  private async look(sessionId: string) {
    const found = [];
    for (const [runId, run] of this.of(sessionId)) {
      const left = leftRunning(await this.needs.processes.list(runId, run.seen), run.own);
      run.seen = left;
      if (run.isOver && left.length === 0) await this.end(runId);
      found.push(...left);
    }
    return found;
  }

  private of(sessionId: string | undefined): [string, FollowedRun][] {
    return [...this.runs].filter(([, run]) => run.sessionId === (sessionId ?? run.sessionId));
  }
}

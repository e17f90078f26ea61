import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { createReadStream, existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import type { HostClient } from "../overseer/api/client";
import { codeOf } from "../overseer/base/errors";
import { homePaths } from "../overseer/base/home";
import { digest } from "../overseer/base/ids";
import type { CliName } from "../overseer/terminals/clis/names";
import { LOAD_CLI } from "./hook-cli";
import { report } from "./hook-report";

const POLL_MS = 400;
const LINES_KEPT = 50;

const turn = z.object({
  pid: z.int(),
  folder: z.string(),
  conversation: z.optional(z.string()),
  transcript: z.string(),
  offset: z.int(),
  token: z.string(),
});
type Turn = z.infer<typeof turn>;

/** Holds the token of the transcript's one follower, for as long as the turn lasts. */
const claimPath = (home: string, transcript: string) => join(homePaths(home).followers, digest(transcript));

/** Some endings fire no hook, so a process follows the turn's transcript. It is detached, as the CLI waits for hooks. */
export function startFollower(home: string, cli: CliName, about: Omit<Turn, "offset" | "token">): void {
  if (!existsSync(homePaths(home).endpoint)) return;
  const token = randomUUID();
  const claim = claimPath(home, about.transcript);
  try {
    mkdirSync(dirname(claim), { recursive: true, mode: 0o700 });
    writeFileSync(claim, token);
  } catch {
    // The prompt is still worth reporting.
    return;
  }
  const follower = spawn(process.execPath, [process.argv[1] ?? "", "hook", cli, "--follow"], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    windowsHide: true,
  });
  follower.on("error", () => {}).unref();
  follower.stdin.on("error", () => {}).end(JSON.stringify({ ...about, token, offset: sizeOf(about.transcript) }));
}

/** Hooks run side by side, so the next turn may have its follower already. */
export function stopFollower(home: string, transcript: string, endedAt: number): void {
  const claim = claimPath(home, transcript);
  if ((statSync(claim, { throwIfNoEntry: false })?.mtimeMs ?? 0) <= endedAt) rmSync(claim, { force: true });
}

export async function followTranscript(client: HostClient, cli: CliName, payload: unknown): Promise<number> {
  const { transcript, token, offset: start, ...about } = turn.parse(payload);
  const claim = claimPath(client.home, transcript);
  const holder = () => (existsSync(claim) ? readFileSync(claim, "utf8") : undefined);
  const { endingIn } = await LOAD_CLI[cli]();
  let lines: unknown[] = [];
  for (let offset = start, isOver = false; !isOver; ) {
    // One more look follows the end, since an error is written at about the same time.
    isOver = holder() !== token || !isRunning(about.pid);
    await sleep(POLL_MS);
    if (sizeOf(transcript) <= offset) continue;
    const added = await buffer(createReadStream(transcript, { start: offset }));
    const whole = added.subarray(0, added.lastIndexOf("\n") + 1);
    offset += whole.length;
    lines = [...lines.slice(-LINES_KEPT), ...whole.toString().split("\n").flatMap(parsed)];
    const ending = endingIn?.(lines);
    if (!ending) continue;
    const at = Date.now();
    // After another prompt it is old news.
    if ((holder() ?? token) === token) await report(client, { cli, ...about, ...ending, at });
    break;
  }
  if (holder() === token) rmSync(claim, { force: true });
  return 0;
}

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

function parsed(line: string): unknown[] {
  try {
    return [JSON.parse(line)];
  } catch {
    return [];
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

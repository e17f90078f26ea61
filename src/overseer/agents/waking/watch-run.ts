import { setTimeout as delay } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { type Clock, MINUTE_MS } from "../../base/clock";
import { messageOf } from "../../base/errors";
import { captured } from "../../base/fields";
import { digest, newId } from "../../base/ids";
import { isFolder } from "../../base/paths";
import { throughShell } from "../../base/process-tree";
import type { RunProcesses } from "../../sessions/run-processes";
import type { Agent } from "../agents";
import type { Sandboxes } from "../sandboxes";
import { NEWS_LENGTH, type Watch } from "./watches";

const FLOOD_LINES = 300;
const FLOOD_CHARACTERS = 200_000;
const POLL_LIMIT_MS = 2 * MINUTE_MS;
const LAST_WORDS_LENGTH = 1000;
// This waits on the operating system, so it is real time.
const DRAIN_MS = 500;
/** The shell's codes for a command that it cannot find or start. */
const NOT_RUN = [126, 127, 9009];

export type Ending =
  | { how: "stopped" | "finished" }
  | { how: "flooded" | "died"; why: string }
  | { how: "polled"; output: string; digest: string };

export interface RunNeeds {
  clock: Clock;
  env: NodeJS.ProcessEnv;
  processes: RunProcesses;
  sandboxes: Sandboxes;
}

interface Job {
  watch: Watch;
  agent: Agent;
  sessionId: string;
  stop: AbortSignal;
  onLines(text: string): void;
}

const readable = (text: string) => captured(stripVTControlCharacters(text), NEWS_LENGTH);

/** Runs a watch's command once, as its agent would. However it ends, nothing that it started is left running. */
export async function runWatch(needs: RunNeeds, job: Job): Promise<Ending> {
  const { watch, agent, sessionId, stop } = job;
  const runId = newId("run");
  try {
    if (!isFolder(watch.folder)) return { how: "died", why: `Its folder ${watch.folder} is gone.` };
    const command = await needs.sandboxes.wrap(agent, { ...throughShell(watch.command, needs.env), cwd: watch.folder });
    if (stop.aborted) return { how: "stopped" };
    return await follow(needs, job, runId, await needs.processes.spawn(runId, sessionId, command));
  } catch (error) {
    await needs.processes.end(runId);
    return { how: "died", why: messageOf(error) };
  }
}

type Child = Awaited<ReturnType<RunProcesses["spawn"]>>;

async function follow({ clock, processes }: RunNeeds, job: Job, runId: string, child: Child): Promise<Ending> {
  const { watch, stop, onLines } = job;
  const isPoll = watch.everyMs !== null;
  let [unread, lastWords, isFlooded] = ["", "", false];
  let minute = { from: clock.now(), lines: 0, characters: 0 };
  let passedOn = Promise.resolve();
  const passOn = (text: string) => {
    if (text.trim()) passedOn = passedOn.then(async () => onLines(await readable(text.trimEnd())));
    passedOn.catch(() => {});
  };
  const closed = new Promise((resolve) => child.once("close", resolve));
  let cancelLimit = () => {};
  const early = await new Promise<"stopped" | "late" | undefined>((end) => {
    child.stdin.end();
    child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
      lastWords = (lastWords + chunk).slice(-10 * LAST_WORDS_LENGTH);
    });
    child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
      if (!isPoll && Math.abs(clock.now() - minute.from) >= MINUTE_MS)
        minute = { from: clock.now(), lines: 0, characters: 0 };
      minute.lines += isPoll ? 0 : chunk.split("\n").length - 1;
      minute.characters += chunk.length;
      isFlooded ||= minute.lines > FLOOD_LINES || Math.max(minute.characters, unread.length) > FLOOD_CHARACTERS;
      if (isFlooded) {
        // Reading on would keep the host too busy to end it.
        child.stdout.pause();
        return end(undefined);
      }
      unread += chunk;
      const whole = isPoll ? 0 : unread.lastIndexOf("\n") + 1;
      passOn(unread.slice(0, whole));
      unread = unread.slice(whole);
    });
    child.once("exit", () => end(undefined));
    stop.addEventListener("abort", () => end("stopped"));
    if (isPoll) cancelLimit = clock.after(POLL_LIMIT_MS, () => end("late"));
    if (stop.aborted || child.exitCode !== null || child.signalCode !== null) end(stop.aborted ? "stopped" : undefined);
  });
  cancelLimit();
  await processes.end(runId);
  await Promise.race([closed, delay(DRAIN_MS, undefined, { ref: false })]);
  for (const stream of [child.stdout, child.stderr]) stream.destroy();
  if (!isPoll && !isFlooded) passOn(unread);
  await passedOn;

  const { exitCode, signalCode } = child;
  const limit = isPoll
    ? `${FLOOD_CHARACTERS} characters`
    : `${FLOOD_LINES} lines or ${FLOOD_CHARACTERS} characters in a minute`;
  if (early === "stopped") return { how: "stopped" };
  if (early === "late") return { how: "died", why: "It did not end within 2 minutes." };
  if (isFlooded) return { how: "flooded", why: `It printed over ${limit}. Filter its output.` };
  const said = (await readable(lastWords)).trim().slice(-LAST_WORDS_LENGTH).toWellFormed();
  if (exitCode === null || NOT_RUN.includes(exitCode) || (exitCode !== 0 && !isPoll))
    return { how: "died", why: `It ended with ${signalCode ?? `exit code ${exitCode}`}. ${said}`.trim() };
  if (!isPoll) return { how: "finished" };
  // A check that fails is the news that many a watch waits for.
  const output = [(await readable(unread)).trimEnd(), exitCode !== 0 && `[exit code ${exitCode}] ${said}`];
  return { how: "polled", output: output.filter(Boolean).join("\n").trim(), digest: digest(`${exitCode} ${unread}`) };
}

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { SECOND_MS } from "../base/clock";
import { endTree, spawnTree, throughShell } from "../base/process-tree";
import { scrubSecrets } from "../base/secrets";
import { clip, plainText } from "../base/text";
import type { Sandbox } from "../sandbox/rules";
import type { CommandRun } from "./verdict";

const KEPT_AT_EACH_END = 250_000;
const QUOTED_LINES = 10;
const QUOTED_LINE_CHARACTERS = 300;
const DRAIN_MS = 1000;

/** For commands that are run on an agent's behalf. */
export interface Confinement {
  sandbox: Sandbox | undefined;
  /** Marks their processes, so that a later host can end what a killed one left running. */
  marker?: string;
}

export interface CommandSetting {
  confinement?: Confinement | undefined;
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutSeconds: number;
  logFolder: string;
  signal: AbortSignal | undefined;
}

/** Runs a shell command. However it ends, nothing that it started is left running. */
export async function runCommand(command: string, setting: CommandSetting): Promise<CommandRun> {
  const { cwd, timeoutSeconds, confinement, signal } = setting;
  signal?.throwIfAborted();
  const startedAt = performance.now();
  const name = `audit-${randomUUID()}`;
  const { sandbox, marker = name } = confinement ?? {};
  const inOneStream = process.platform === "win32" ? command : `exec 2>&1\n${command}`;
  const plain = { ...throughShell(inOneStream, setting.env), cwd, marker };
  const confined = sandbox ? await (await import("../sandbox/sandbox")).confine(sandbox, plain) : plain;
  const { child, id } = await spawnTree(confined);
  const output = boundedText();
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", output.add);
  child.stdin.end();
  const closed = new Promise((resolve) => child.once("close", resolve));
  const finished = new AbortController();
  const stop = signal ? AbortSignal.any([signal, finished.signal]) : finished.signal;
  let timedOut: boolean;
  try {
    const exit = child.exitCode === null && child.signalCode === null ? once(child, "exit") : Promise.resolve();
    timedOut = await Promise.race([exit.then(() => false), delay(timeoutSeconds * SECOND_MS, true, { signal: stop })]);
  } finally {
    finished.abort();
    await endTree({ root: id, marker });
    await Promise.race([closed, delay(DRAIN_MS, undefined, { ref: false })]);
    child.stdout.destroy();
    child.stderr.destroy();
  }

  const durationMs = Math.round(performance.now() - startedAt);
  const text = plainText(await scrubSecrets(stripVTControlCharacters(output.text()))).trimEnd();
  const lines = text.split("\n").filter((line) => line.trim());
  return {
    command: await scrubSecrets(command),
    outcome: timedOut ? "timed-out" : child.exitCode === 0 ? "passed" : "failed",
    exitCode: timedOut ? null : child.exitCode,
    durationMs,
    lastLines: lines
      .slice(-QUOTED_LINES)
      .map((line) => clip(line, QUOTED_LINE_CHARACTERS))
      .join("\n"),
    log: text ? keepLog(join(setting.logFolder, `${name}.log`), text) : null,
  };
}

function keepLog(path: string, text: string): string {
  mkdirSync(join(path, ".."), { recursive: true, mode: 0o700 });
  writeFileSync(path, `${text}\n`, { mode: 0o600 });
  return path;
}

function boundedText() {
  let [start, end, total] = ["", "", 0];
  return {
    add(chunk: string): void {
      total += chunk.length;
      if (start.length < KEPT_AT_EACH_END) start += chunk;
      else end = (end + chunk).slice(-KEPT_AT_EACH_END);
    },
    text(): string {
      if (total === start.length + end.length) return start + end;
      // Half a secret is not recognised, so the words that the cuts went through go too.
      const [first, last] = [
        start.slice(0, -200) + start.slice(-200).replace(/\S*$/, ""),
        end.replace(/^\S{1,200}/, ""),
      ];
      return `${first}\n[${total - first.length - last.length} characters left out]\n${last}`;
    },
  };
}

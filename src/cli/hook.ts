import { randomUUID } from "node:crypto";
import { text as readAll } from "node:stream/consumers";
import { HostClient } from "../overseer/api/client";
import { MINUTE_MS, SECOND_MS } from "../overseer/base/clock";
import { codeOf } from "../overseer/base/errors";
import { lineageOf } from "../overseer/base/process-table";
import {
  type ClaudePayload,
  claudeEvent,
  claudePayload,
  claudeResult,
  toolCallOf,
} from "../overseer/terminals/claude-hooks";
import type { RawTerminalReport } from "../overseer/terminals/events";
import { inheritedAgentPid } from "./calling-process";

// The agent stands still while these run, so a host that is slow to answer is not waited for.
const HOLDS_UP_THE_AGENT = new Set(["started", "prompted", "failed", "ended"]);
const HURRIED = { noHostMs: 0, lostHostMs: 0, proofLimitMs: 500, answerLimitMs: SECOND_MS };
const UNHURRIED = {
  noHostMs: 0,
  lostHostMs: 5 * SECOND_MS,
  proofLimitMs: 3 * SECOND_MS,
  answerLimitMs: 10 * SECOND_MS,
};
// Long enough for a window to reload, on a slow machine.
const LISTENING = { noHostMs: 2 * MINUTE_MS, lostHostMs: 2 * MINUTE_MS, answerLimitMs: 2 * MINUTE_MS };

const SHELL = /^-?(?:sh|bash|dash|zsh|fish|cmd|powershell|pwsh)(?:\.exe)?$/i;

/** Whatever goes wrong, a hook says nothing and exits 0: the agent must not notice. */
export async function runHook(home: string, cli = "claude"): Promise<number> {
  if (cli !== "claude" || process.stdin.isTTY) return 0;
  try {
    return await relay(new HostClient(home, "agent"), claudePayload.parse(JSON.parse(await readAll(process.stdin))));
  } catch {
    return 0;
  }
}

async function relay(client: HostClient, payload: ClaudePayload): Promise<number> {
  const event = claudeEvent(payload, process.env);
  const pid = await agentPid();
  if (!event || !pid) return 0;
  const about = { cli: "claude", pid, folder: payload.cwd } as const;
  if (payload.hook_event_name === "PermissionRequest") {
    // Claude ends this hook when the person cancels the dialog, which is the only sign that they did.
    process.once("SIGTERM", () => {
      const cancelled = {
        ...about,
        at: Date.now(),
        event: { type: "dialog-cancelled", ...toolCallOf(payload) },
      } as const;
      void reported.then(() => report(client, cancelled)).finally(() => process.exit(0));
    });
  }
  const reported = report(client, { ...about, at: Math.floor(performance.timeOrigin), listener: process.pid, event });
  const wait = await reported;
  if (!wait) return 0;
  const { stdout, stderr, exitCode } = claudeResult(payload, await listen(client, wait));
  if (stdout) process.stdout.write(stdout);
  if (stderr) process.stderr.write(stderr);
  return exitCode;
}

/** Returns the wait to listen on, if the event opened one. */
async function report(client: HostClient, input: RawTerminalReport): Promise<string | null> {
  const requestKey = randomUUID();
  const patience = HOLDS_UP_THE_AGENT.has(input.event.type) ? HURRIED : UNHURRIED;
  try {
    return (await client.call("terminals.report", input, { ...patience, requestKey })).wait;
  } catch (error) {
    if (codeOf(error) === "invalid") return null;
    await (await import("./hook-spool")).leaveForNextHost(client.home, requestKey, input);
    return null;
  }
}

async function listen(client: HostClient, wait: string) {
  for (let requestKey = randomUUID(); ; ) {
    try {
      const outcome = await client.call("terminals.wait", { wait }, { ...LISTENING, requestKey });
      if (outcome.type !== "keep-waiting") return outcome;
      requestKey = randomUUID();
    } catch (error) {
      // A laptop that slept looks like this. The same key fetches an answer that was claimed meanwhile.
      if (codeOf(error) !== "not-responding") throw error;
    }
  }
}

async function agentPid(): Promise<number | undefined> {
  return inheritedAgentPid() ?? (await lineageOf(process.ppid)).find((ancestor) => !SHELL.test(ancestor.name))?.pid;
}

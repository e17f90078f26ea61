import { fstatSync } from "node:fs";
import { HostClient } from "../overseer/api/client";
import { lineageOf } from "../overseer/base/process-table";
import { findHome } from "../overseer/install/default-home";
import { HOOK_PARENT_VARIABLE } from "../overseer/install/launcher";
import { thisMachine } from "../overseer/install/machine";
import { type CliName, cliNamed } from "../overseer/terminals/clis/names";
import { isHookedAnyway } from "../overseer/terminals/clis/routes";
import type { Reading } from "../overseer/terminals/clis/terminal-cli";
import { inheritedAgentPid, inheritedRun, pidIn } from "./calling-process";
import { LOAD_CLI } from "./hook-cli";
import { watchForKeys } from "./hook-keys";
import { afterDetachedHooks, giveUpTicket, ranAt } from "./hook-order";
import { readPayload } from "./hook-payload";
import { collectMemory, listen, report } from "./hook-report";

const SHELL = /^-?(?:sh|bash|dash|zsh|fish|cmd|powershell|pwsh)(?:\.exe)?$/i;
const ENDS_A_TURN = new Set(["turn-ended", "interrupted", "conversation-ended", "ended"]);

/** Whatever goes wrong, a hook says nothing and exits 0: the agent must not notice. */
export async function runHook(name = "claude", flag?: string): Promise<number> {
  const home = findHome(thisMachine());
  const cli = cliNamed(name);
  const isOptIn = flag === "--opted-in";
  // An agent that we run ourselves is known through its protocol.
  if (!cli || inheritedRun() || (isOptIn && isHookedAnyway(cli, home, process.env))) return 0;
  try {
    // Somebody typed the command.
    if (fstatSync(0).isCharacterDevice()) return 0;
    const client = new HostClient(home, "agent");
    const payload: unknown = JSON.parse(await readPayload());
    if (flag === "--follow") return await (await import("./hook-follower")).followTranscript(client, cli, payload);
    const { settleAtOnce, read } = await LOAD_CLI[cli]();
    const settled = settleAtOnce?.(payload);
    if (settled) process.stdout.write(settled);
    const reading = settled ? undefined : read(payload);
    return reading ? await relay(client, cli, reading, isOptIn) : 0;
  } catch {
    return 0;
  } finally {
    giveUpTicket(home);
  }
}

async function relay(client: HostClient, cli: CliName, reading: Reading, isOptIn: boolean): Promise<number> {
  const { event, folder, model, statusFolder, ifEnded, receipt, transcript, asContext } = reading;
  const pid = await agentPid(cli);
  if (!pid) return 0;
  const { isHeldByHook } = await LOAD_CLI[cli]();
  const untilKey = isHeldByHook && reading.carry ? watchForKeys(pid) : undefined;
  const carry = isHeldByHook && !untilKey ? undefined : reading.carry;
  // A CLI that we did not start may be a server for many terminals.
  const about = { cli, pid, folder, conversation: isOptIn ? reading.conversation : undefined };
  const follower = transcript && (await import("./hook-follower"));
  if (ifEnded) {
    process.once("SIGTERM", () => {
      const ended = { ...about, at: Date.now(), listener: process.pid, event: ifEnded };
      void reported.then(() => report(client, ended)).finally(() => process.exit(0));
    });
  }
  if (follower && event.type === "prompted") follower.startFollower(client.home, cli, { ...about, transcript });
  const at = reading.at ?? Math.floor(ranAt(client.home));
  if (follower && ENDS_A_TURN.has(event.type)) follower.stopFollower(client.home, transcript, at);
  if (pidIn(HOOK_PARENT_VARIABLE)) await afterDetachedHooks(client.home, pid);
  const reported = report(
    client,
    { ...about, at, model, statusFolder, listener: carry && process.pid, event },
    isHeldByHook,
  );
  const { wait, memory } = await reported;
  const context = memory && asContext && (await collectMemory(client, memory));
  if (context) process.stdout.write(asContext(context));
  if (!wait || !carry) return 0;
  if (receipt) process.stdout.write(receipt);
  void untilKey?.().then(() => process.exit(0));
  const { stdout, stderr, exitCode } = await carry(await listen(client, wait), pid);
  if (stdout) process.stdout.write(stdout);
  if (stderr) process.stderr.write(stderr);
  return exitCode;
}

async function agentPid(cli: CliName): Promise<number | undefined> {
  const named = cli === "claude" ? inheritedAgentPid() : cli === "gemini" ? pidIn(HOOK_PARENT_VARIABLE) : undefined;
  return named ?? (await lineageOf(process.ppid)).find((ancestor) => !SHELL.test(ancestor.name))?.pid;
}

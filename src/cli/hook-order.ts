import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SECOND_MS, uptimeMs } from "../overseer/base/clock";
import { homePaths } from "../overseer/base/home";
import { HOOK_TICKET_VARIABLE } from "../overseer/install/launcher";

const POLL_MS = 20;
// A ticket this old was left by a hook that died. It is within the time that a CLI allows a hook.
const STALE_MS = 5 * SECOND_MS;

const STARTED_AT = Date.now() - uptimeMs();

/** When the agent ran this hook. A detached one may start after the agent's next, so its ticket says when. */
export function ranAt(home: string): number {
  const own = ownTicket();
  return (own && statSync(join(homePaths(home).hookTickets, own), { throwIfNoEntry: false })?.mtimeMs) || STARTED_AT;
}

/** The launcher leaves a ticket, `PID-N`, for each hook that it detaches. The agent's later events wait for it. */
export async function afterDetachedHooks(home: string, agentPid: number): Promise<void> {
  const { hookTickets } = homePaths(home);
  const issuedAt = (name: string) => statSync(join(hookTickets, name), { throwIfNoEntry: false })?.mtimeMs;
  const own = ownTicket();
  const ownAt = ranAt(home);
  for (const name of ticketsIn(hookTickets)) {
    const at = issuedAt(name) ?? 0;
    const isStale = () => Math.abs(Date.now() - at) > STALE_MS;
    const isAhead = name !== own && name.startsWith(`${agentPid}-`) && at < ownAt;
    while (isAhead && !isStale() && issuedAt(name)) await sleep(POLL_MS);
    if (isStale()) rmSync(join(hookTickets, name), { force: true });
  }
}

export function giveUpTicket(home: string): void {
  const own = ownTicket();
  if (own) rmSync(join(homePaths(home).hookTickets, own), { force: true });
}

function ownTicket(): string | undefined {
  return /^\d+-\d+$/.exec(process.env[HOOK_TICKET_VARIABLE] ?? "")?.[0];
}

function ticketsIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

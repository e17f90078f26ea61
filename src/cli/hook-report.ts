import { randomUUID } from "node:crypto";
import type { HostClient } from "../overseer/api/client";
import type { OutputOf } from "../overseer/api/operations";
import { MINUTE_MS, SECOND_MS } from "../overseer/base/clock";
import { codeOf } from "../overseer/base/errors";
import { fitted } from "../overseer/terminals/clis/fitting";
import type { RawTerminalReport, WaitOutcome } from "../overseer/terminals/events";

// The agent stands still while these run, so a host that is slow to answer is not waited for.
const HOLDS_UP_THE_AGENT = new Set([
  "started",
  "compacted",
  "prompted",
  "failed",
  "interrupted",
  "conversation-ended",
  "ended",
]);
const HURRIED = { noHostMs: 0, lostHostMs: 0, proofLimitMs: 500, answerLimitMs: SECOND_MS };
const UNHURRIED = {
  noHostMs: 0,
  lostHostMs: 5 * SECOND_MS,
  proofLimitMs: 3 * SECOND_MS,
  answerLimitMs: 10 * SECOND_MS,
};
const TAKING_MEMORY = { ...HURRIED, proofLimitMs: 2 * SECOND_MS, answerLimitMs: 3 * SECOND_MS };
// Long enough for a window to reload, on a slow machine.
const LISTENING = { noHostMs: 2 * MINUTE_MS, lostHostMs: 2 * MINUTE_MS, answerLimitMs: 2 * MINUTE_MS };

/** Returns the wait to listen on and the ticket for a memory, if there are any. Only a hook that will listen can afford to be patient. */
export async function report(
  client: HostClient,
  heard: RawTerminalReport,
  isHeld = false,
): Promise<OutputOf<"terminals.report">> {
  const input = fitted(heard);
  const requestKey = randomUUID();
  const patience = isHeld || HOLDS_UP_THE_AGENT.has(input.event.type) || !input.listener ? HURRIED : UNHURRIED;
  try {
    return await client.call("terminals.report", input, { ...patience, requestKey });
  } catch (error) {
    if (codeOf(error) !== "invalid")
      await (await import("./hook-spool")).leaveForNextHost(client.home, requestKey, input);
    return { wait: null };
  }
}

export async function collectMemory(client: HostClient, ticket: string): Promise<string> {
  return (await client.call("memory.collect", { ticket }, TAKING_MEMORY)).text;
}

export async function listen(client: HostClient, wait: string): Promise<WaitOutcome> {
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

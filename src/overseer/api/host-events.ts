import { createInterface } from "node:readline";
import * as z from "zod/mini";
import { SECOND_MS } from "../base/clock";
import { OverseerError } from "../base/errors";
import { requestHost } from "./connection";

const hostEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("changed"), topics: z.array(z.string()) }),
  z.object({ type: z.literal("prompted"), terminal: z.number(), at: z.number() }),
]);
export type HostEvent = z.infer<typeof hostEvent>;

/** Joins the host as a window. Resolves once joined, to a promise that resolves when the host has gone. */
export async function joinHost(home: string, window: string, onEvent: (event: HostEvent) => void, signal: AbortSignal) {
  const { endpoint, answer } = await requestHost(home, "person", {
    method: "GET",
    path: `/events?window=${encodeURIComponent(window)}`,
    proofLimitMs: 5 * SECOND_MS,
    answerLimitMs: 60 * SECOND_MS,
    signal,
  });
  const { status, start, socket } = answer;
  if (status !== 200 || socket.destroyed) {
    socket.destroy();
    throw new OverseerError("no-host", `The host would not take this window (status ${status}).`);
  }
  socket.unshift(start);
  const lines = createInterface({ input: socket }).on("error", () => {});
  lines.on("line", (line) => {
    // A newer host may send kinds of event that this window does not know, and a dying one half a line.
    const event = hostEvent.safeParse(parsed(line)).data;
    if (event) onEvent(event);
  });
  return { endpoint, gone: new Promise<void>((resolve) => socket.on("close", resolve)) };
}

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

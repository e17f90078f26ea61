import type { ServerResponse } from "node:http";
import { OverseerError } from "../base/errors";
import { LIMITS } from "../base/limits";
import type { Windows } from "../windows/windows";
import type { Changes } from "./changes";
import type { HostEvent } from "./host-events";

const openStreams = new WeakMap<Changes, Set<ServerResponse>>();

/** A window is present for as long as this stream is open. */
export function streamEvents(
  { changes, windows }: { changes: Changes; windows: Windows },
  window: string | undefined,
  response: ServerResponse,
): void {
  const open = openStreams.get(changes) ?? new Set();
  // A script that leaks streams must leave room for the windows.
  const most = window ? LIMITS.eventStreams : LIMITS.eventStreams / 2;
  if (open.size >= most) throw new OverseerError("too-many", `${most} event streams are open. Close one first.`);
  openStreams.set(changes, open.add(response));
  const send = (event: HostEvent) => {
    // A frozen window reads nothing. Dropped, it joins again and refetches everything.
    if (response.writableLength > LIMITS.unreadEventBytes) response.destroy();
    else response.write(`${JSON.stringify(event)}\n`);
  };
  const stopListening = changes.listen((topics) => send({ type: "changed", topics: [...topics] }));
  const leave = window ? windows.join(window, (prompted) => send({ type: "prompted", ...prompted })) : undefined;
  response.on("close", () => {
    open.delete(response);
    stopListening();
    leave?.();
  });
  response.writeHead(200, { "content-type": "application/x-ndjson" }).flushHeaders();
}

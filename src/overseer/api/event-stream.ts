import type { ServerResponse } from "node:http";
import type { Windows } from "../windows/windows";
import type { Changes } from "./changes";
import type { HostEvent } from "./host-events";

const MOST_UNREAD_BYTES = 1_000_000;

/** A window is present for as long as this stream is open. */
export function streamEvents(
  { changes, windows }: { changes: Changes; windows: Windows },
  window: string | undefined,
  response: ServerResponse,
): void {
  const send = (event: HostEvent) => {
    // A frozen window reads nothing. Dropped, it joins again and refetches everything.
    if (response.writableLength > MOST_UNREAD_BYTES) response.destroy();
    else response.write(`${JSON.stringify(event)}\n`);
  };
  const stopListening = changes.listen((topics) => send({ type: "changed", topics: [...topics] }));
  const leave = window ? windows.join(window, (prompted) => send({ type: "prompted", ...prompted })) : undefined;
  response.on("close", () => {
    stopListening();
    leave?.();
  });
  response.writeHead(200, { "content-type": "application/x-ndjson" }).flushHeaders();
}

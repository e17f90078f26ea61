import { HEADERS } from "../overseer/api/endpoint";
import { MARKER_VARIABLE } from "../overseer/base/process-members";

/** With these the host can see that an agent ran us, and then lends us only that agent's rights. */
export function callingProcessHeaders(): Record<string, string> {
  const run = /^run-\w{1,40}$/.exec(process.env[MARKER_VARIABLE] ?? "")?.[0];
  return { [HEADERS.pid]: String(process.pid), ...(run && { [HEADERS.run]: run }) };
}

import { codeOf, messageOf } from "../../base/errors";
import { captured } from "../../base/fields";
import { oneLine } from "../../base/text";
import { hide } from "./hiding";

const LONGEST = 600;

/** The status of an HTTP error from either of the SDK's transports. */
export function statusOf(error: unknown): number | undefined {
  if (!(error instanceof Error)) return undefined;
  const status = Number(
    /^Error POSTing to endpoint \(HTTP (\d+)/.exec(error.message)?.[1] ?? Reflect.get(error, "code"),
  );
  return /^(?:Streamable HTTP error|SSE error|Error POSTing)/.test(error.message) && status >= 300 ? status : undefined;
}

/** A server's failure as a sentence with no secret in it. An error page is left out, as it may hold anything. */
export async function explain(error: unknown, secrets: string[]): Promise<string> {
  const status = statusOf(error);
  if (status === 401 || status === 403) return `It refused the credentials in its headers (HTTP ${status}).`;
  if (status) return `It answered with HTTP ${status}.`;
  const cause = error instanceof TypeError && error.cause;
  const text = cause ? `It could not be reached (${codeOf(cause) ?? messageOf(cause)}).` : messageOf(error);
  return oneLine(await captured(hide(text, secrets), LONGEST), LONGEST).replace(/(?<![.!?])$/, ".");
}

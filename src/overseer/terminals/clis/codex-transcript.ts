import * as z from "zod/mini";
import { SECOND_MS } from "../../base/clock";
import { bounded } from "./payloads";
import type { Reading } from "./terminal-cli";

const failure = z.object({
  payload: z.object({
    type: z.literal("task_complete"),
    error: z.object({ message: z.string(), codex_error_info: z.optional(z.unknown()) }),
  }),
});
const limitWindow = z.nullish(z.object({ used_percent: z.number(), resets_at: z.nullish(z.number()) }));
const limits = z.object({
  payload: z.object({ rate_limits: z.object({ primary: limitWindow, secondary: limitWindow }) }),
});

/** A failed turn fires no hook. */
export function codexEnding(lines: unknown[]): Pick<Reading, "event"> | undefined {
  const error = lines.map((line) => failure.safeParse(line).data).find(Boolean)?.payload.error;
  if (!error) return undefined;
  const message = bounded(error.message);
  const code = JSON.stringify(error.codex_error_info ?? "");
  if (code === '"usage_limit_exceeded"') {
    return { event: { type: "failed", state: "limited", message, resetsAt: resetIn(lines) } };
  }
  const isSignedOut = /^"unauthorized"$|"http_status_code":401\b/.test(code);
  return { event: { type: "failed", state: isSignedOut ? "needs-sign-in" : "failed", message } };
}

function resetIn(lines: unknown[]): number | undefined {
  const windows = lines.map((line) => limits.safeParse(line).data).findLast(Boolean)?.payload.rate_limits;
  const resets = Object.values(windows ?? {}).flatMap((each) =>
    each?.resets_at && each.used_percent >= 100 ? each.resets_at * SECOND_MS : [],
  );
  return resets.length > 0 ? Math.max(...resets) : undefined;
}

import * as z from "zod/mini";

/** What an agent gets, with the status 202, in place of the output of an operation that needs the person's yes. */
export const awaitingApproval = z.object({ awaitingApproval: z.object({ card: z.string(), message: z.string() }) });

export function isAwaitingApproval(output: unknown): boolean {
  return typeof output === "object" && output !== null && "awaitingApproval" in output;
}

import { z } from "zod";
import type { AuditRequest } from "../audit/audit";
import { ERROR_CODES } from "../base/errors";
import type { ComparisonRequest } from "./collisions/comparison";

/** What the host asks of the audit's process. */
export type Job =
  | { type: "audit"; request: Omit<AuditRequest, "signal"> }
  | { type: "baseline"; repo: string; folder: string }
  | { type: "compare"; request: ComparisonRequest }
  | { type: "tree"; repo: string };

/** Without a job, it cancels the one with that id. */
export interface JobMessage {
  id: number;
  job?: Job;
}

export const jobReply = z.object({
  id: z.int(),
  result: z.unknown().optional(),
  error: z.object({ code: z.enum(ERROR_CODES).catch("internal"), message: z.string() }).optional(),
});

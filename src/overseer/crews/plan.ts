import { z } from "zod";
import { amount } from "../base/amounts";
import { id, writtenLine, writtenText } from "../base/fields";
import { MOST_WORKERS } from "../workers/limits";
import { glob, shellCommand } from "../workers/spawn-tool";

export const USUAL_DOMAINS = { least: 2, most: 4 };

const commands = z.array(shellCommand).min(1, "needs a command").max(10);

/** What a lead sends. */
export const planInput = z.strictObject({
  domains: z
    .array(
      z.strictObject({
        name: writtenLine(40),
        job: z.string().max(4000).pipe(writtenText),
        allowedFiles: z
          .array(glob)
          .min(1, "needs a file")
          .max(50)
          .describe("Globs, where * crosses folders. No two domains may share a file."),
        acceptance: z
          .array(writtenLine(500))
          .min(1, "needs a criterion")
          .max(20)
          .describe("What a reviewer will check."),
        verify: commands.describe("Commands that prove this part alone."),
        backend: id.optional(),
        model: id.optional(),
      }),
    )
    .min(1)
    .max(MOST_WORKERS),
  suite: commands.describe("The full suite, run on all parts together."),
  setUp: shellCommand.optional().describe("Run first in each worktree, such as npm ci."),
  budget: amount("dollars").describe("Dollars for the whole mission."),
  tokens: amount("tokens").default(5_000_000).describe("Uncached tokens for the whole mission."),
  why: writtenLine(500).optional().describe("Needed for fewer than 2 domains, or more than 4."),
});

export const domainPlan = z.object({
  name: z.string(),
  job: z.string(),
  allowedFiles: z.array(z.string()),
  acceptance: z.array(z.string()),
  verify: z.array(z.string()),
  backend: z.string(),
  model: z.string().nullable(),
});
export type DomainPlan = z.infer<typeof domainPlan>;

/** What the person approves. */
export const plan = z.object({
  domains: z.array(domainPlan),
  suite: z.array(z.string()),
  setUp: z.string().nullable(),
  budget: z.number(),
  tokens: z.number(),
  why: z.string().optional(),
});
export type Plan = z.infer<typeof plan>;

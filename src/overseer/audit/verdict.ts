// The audit imports only the types from here, since loading zod would double the time that the command takes.
import { z } from "zod";

export const baseline = z.object({ folder: z.string(), tree: z.string() });

export const finding = z.object({
  rule: z.string(),
  /** From the root. Null when a command failed, and no one file is at fault. */
  file: z.string().nullable(),
  line: z.int().nullable(),
  issue: z.string(),
  evidence: z.string(),
  remedy: z.string(),
});

export const commandRun = z.object({
  command: z.string(),
  outcome: z.enum(["passed", "failed", "timed-out"]),
  exitCode: z.int().nullable(),
  durationMs: z.number(),
  lastLines: z.string(),
  /** The kept log's path. Null when the command printed nothing. */
  log: z.string().nullable(),
});

const trial = z.object({
  outcome: z.enum(["passed", "failed", "timed-out", "not-run"]),
  /** What the outcome says about the change. */
  meaning: z.string(),
  runs: z.array(commandRun),
});

export const verdict = z.object({
  /** `verified` means that commands ran and passed. With none, the best is `static-only`. */
  status: z.enum(["verified", "static-only", "rejected"]),
  worker: z.string().nullable(),
  domain: z.string().nullable(),
  root: z.string(),
  baseTree: z.string(),
  /** The hash of the working tree that was judged. */
  tree: z.string(),
  /** The same tree with the files that its commands added, if they added any. */
  treeAfterCommands: z.string().nullable(),
  files: z.array(
    z.object({
      path: z.string(),
      change: z.enum(["added", "modified", "deleted", "renamed"]),
      renamedFrom: z.string().nullable(),
      /** `text` got the boundary and the text rules, and `none` only the boundary. */
      examined: z.enum(["syntax", "text", "none"]),
      /** Why it got less than every rule. */
      reason: z.string().nullable(),
    }),
  ),
  findings: z.array(finding),
  waived: z.array(finding.extend({ reason: z.string() })),
  /** Findings past the limit, which are counted and not listed. */
  findingsLeftOut: z.int(),
  /** The contract's commands, whether they ran or not. */
  verify: z.array(z.string()),
  commands: z.array(commandRun),
  /** From the project's manifests, when the contract has no commands. */
  suggestedCommands: z.array(z.string()),
  proof: z.object({ changedTestsOnOldCode: trial, oldTestsOnNewCode: trial }).nullable(),
  /** The contract's criteria and bans that are only words, for a person or a reviewer to judge. */
  leftToReview: z.array(z.string()),
  notes: z.array(z.string()),
});

export type Baseline = z.infer<typeof baseline>;
export type Finding = z.infer<typeof finding>;
export type CommandRun = z.infer<typeof commandRun>;
export type Trial = z.infer<typeof trial>;
export type Verdict = z.infer<typeof verdict>;
export type AuditedFile = Verdict["files"][number];

import type { z } from "zod";

/** How to start one ACP agent, and where it differs from the others. */
export interface Backend {
  label: string;
  command: string;
  args: string[];
  env: Record<string, string>;
  installAdvice: string;
  /** The command in that advice, for an editor to offer. */
  installCommand?: string | undefined;
  signInAdvice: string;
  /** `_meta` for a session that has our tools and cannot touch a repository. */
  sessionMeta?: Record<string, unknown>;
  /** The mode in which it asks before it acts. */
  askingMode?: string;
  /** Matches the notification by which it says, before any prompt, whether it is signed in. */
  signInNotice?: { method: string; signedIn: z.ZodType<boolean> };
}

/** The name under which every backend sees our MCP server. */
export const MCP_SERVER_NAME = "overseer";

/** `missing` and `sign-in` need the person. Anything else may pass by itself. */
export type FailureKind = "missing" | "sign-in" | "other";

export class BackendFailure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    /** The end of what its process wrote to stderr, not yet scrubbed. */
    readonly lastWords = "",
  ) {
    super(message);
  }
}

export const ERROR_CODES = [
  /** The input is malformed. */
  "invalid",
  /** There is no valid credential. */
  "unauthorized",
  /** The caller is known, and may not do this. */
  "forbidden",
  "not-found",
  /** The request is well formed, and the present state does not allow it. */
  "refused",
  /** The caller has too many calls under way, or made too many. */
  "too-many",
  /** The disk would not take the change, or the store cannot be opened. */
  "storage",
  "no-host",
  "not-responding",
  /** The client and the host are too far apart to talk. */
  "version",
  "internal",
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

/** A failure whose message is fit to show: it says what happened and what to do next. */
export class OverseerError extends Error {
  override readonly name = "OverseerError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error or an OverseerError, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

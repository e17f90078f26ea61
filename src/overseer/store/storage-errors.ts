import { codeOf, messageOf, OverseerError } from "../base/errors";

export const RESTORE_ADVICE = 'See "Restore" in docs/storage.md.';

export function isDiskFull(error: unknown): boolean {
  if (error instanceof OverseerError) return isDiskFull(error.cause);
  return codeOf(error) === "ENOSPC" || codeOf(error) === "EDQUOT";
}

/** The disk cannot give back what it holds. A lack of permission is not that: the file may be perfectly good. */
export function isUnreadable(error: unknown): boolean {
  return codeOf(error) === "EIO";
}

/** Says what could not be done, why, and what to do about it. `failure` is a clause: "The change was not saved". */
export function diskError(failure: string, folder: string, cause: unknown): OverseerError {
  if (cause instanceof OverseerError) return cause;
  const ifItLasts = isUnreadable(cause) ? ` If it lasts, the disk may be failing. ${RESTORE_ADVICE}` : "";
  const message = isDiskFull(cause)
    ? `${failure}: the disk is full. Free some space on the disk that holds ${folder}, then try again.`
    : `${failure}: ${messageOf(cause)}. Check that ${folder} can be read and written, then try again.${ifItLasts}`;
  return new OverseerError("storage", message, { cause });
}

export function newerStoreError(folder: string, found: number, known: number): OverseerError {
  return new OverseerError(
    "storage",
    `The store in ${folder} was written by a newer version of Overseer (format ${found}; this version reads up to ${known}). Nothing was changed. Update Overseer.`,
  );
}

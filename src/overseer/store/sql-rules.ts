import { OverseerError } from "../base/errors";

/** SQL that could give another result when the journal replays it, or undo work that the journal keeps. */
const NOT_REPLAYABLE = [
  /\b(random|randomblob|changes|total_changes|last_insert_rowid)\s*\(/i,
  /\bcurrent_(date|time|timestamp)\b/i,
  /\b(date|time|datetime|julianday|unixepoch|strftime|timediff)\s*\((\s*\)|[^)]*'(now|subsec\w*|localtime|utc)')/i,
  /\bstrftime\s*\(\s*'[^']*'\s*\)/i,
  /(\bOR\s+|\bON\s+CONFLICT\s+|\bRAISE\s*\(\s*)ROLLBACK\b/i,
];

const FIRST_WORDS = {
  read: /^\s*(SELECT|WITH|VALUES|EXPLAIN)\b/i,
  write: /^\s*(INSERT|UPDATE|DELETE|REPLACE|WITH)\b/i,
};

export type Purpose = keyof typeof FIRST_WORDS;

export function checkReplayable(sql: string): void {
  const found = NOT_REPLAYABLE.map((pattern) => pattern.exec(sql)?.[0]).find(Boolean);
  if (found) throw sqlError(`The journal cannot replay "${found}". Leave it out, or bind the value`, sql);
}

/** Runs before SQLite sees the text, since merely preparing a PRAGMA can apply it. */
export function checkPurpose(sql: string, purpose: Purpose): void {
  if (!FIRST_WORDS[purpose].test(sql.replace(/^(\s*--.*\n)+/, ""))) throw purposeError(sql);
  if (purpose === "write") checkReplayable(sql);
}

export function purposeError(sql: string): OverseerError {
  return sqlError("Use `all` or `get` for a SELECT, `run` for an INSERT, UPDATE or DELETE, else a migration", sql);
}

export function sqlError(problem: string, sql: string): OverseerError {
  return new OverseerError("internal", `${problem}: ${sql}`);
}

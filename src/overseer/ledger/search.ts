import { z } from "zod";
import type { Archive } from "../store/archive";
import { KEEPER, type LedgerRow } from "./ledger";

const STEP_ROWS = 500;
/** A search reads no more than this in one call, so that the host goes on answering. */
export const MOST_SEARCHED_ROWS = 2000;

export const ledgerKind = z.enum(["kept-back", "answers", "cards", "audits", "work", "memory", "spending", "changes"]);
export type LedgerKind = z.infer<typeof ledgerKind>;

const ACTIONS_OF: Record<LedgerKind, RegExp> = {
  "kept-back": /^card\.(held|handed-off|silenced|merged|wanted)$/,
  answers: /^(card\.(answered|suggested|escalated)|reply\..+)$/,
  cards: /^(card|reply)\./,
  audits: /^(audit|review)\.|^worker\.rejected$/,
  work: /^(worker|worktree|crew|crew-task|round|turn|wake|watch)\.|^(session\.failed|agent\.(noted|messaged|woken))$/,
  memory: /^(memory|proposal)\./,
  spending: /^spend\./,
  changes: /\.configured$|^(setting|server|check-in|terminal)\.|^session\.(?!failed)|^agent\.(?!noted|messaged|woken)/,
};

/** What the board calls them. */
const SHOWN_ACTORS = new Map([
  ["person", "you"],
  [KEEPER, "overseer"],
]);

export const isOfKind = (row: LedgerRow, kind: LedgerKind) => ACTIONS_OF[kind].test(row.action);

export function hasWords(row: LedgerRow, words: string[], sessionName: string | null): boolean {
  const parts = [row.actor, SHOWN_ACTORS.get(row.actor), row.action, row.summary, row.detail, row.reason, sessionName];
  const text = parts.join("\n").toLowerCase();
  return words.every((word) => text.includes(word));
}

/** Newest first, through the database and then its files. A page may be short, or empty, and still have a `next`. */
export function searchLedger(
  archive: Archive<LedgerRow>,
  { after, limit }: { after?: number | undefined; limit: number },
  matches: (row: LedgerRow) => boolean,
): { rows: LedgerRow[]; next: number | null } {
  const rows: LedgerRow[] = [];
  let before = after;
  for (let read = 0; read < MOST_SEARCHED_ROWS; ) {
    // The first step is enough when every row matches.
    const step = Math.min(read === 0 ? limit : STEP_ROWS, MOST_SEARCHED_ROWS - read);
    const page = archive.page({ before, limit: step });
    for (const row of page) {
      if (matches(row) && rows.push(row) === limit) return { rows, next: row.seq };
    }
    if (page.length < step) return { rows, next: null };
    read += step;
    before = page.at(-1)?.seq;
  }
  return { rows, next: before ?? null };
}

import { isDeepStrictEqual } from "node:util";
import { LIMITS } from "../base/limits";
import type { LedgerRow } from "../ledger/ledger";
import type { Archive } from "../store/archive";
import type { Absence } from "./absences";

const MOST_ROWS_READ = 20_000;
/** Usually only a few rows are new. */
const FIRST_PAGE = 20;

interface Reading {
  from: number;
  /** Later than `from` when there were too many rows. The sums must all be of one span, so it shrinks to what was read. */
  start: number;
  newest: LedgerRow | undefined;
  deeds: LedgerRow[];
}

/** Finds an absence's deeds in the ledger, newest first. An inbox asks often, so only the rows since it last did are read. */
export function readingDeeds(ledger: Archive<LedgerRow>, isDeed: (row: LedgerRow) => boolean) {
  let last: Reading | undefined;

  function read(from: number, earlier: Reading | undefined): Reading {
    const rows: LedgerRow[] = [];
    for (let limit = FIRST_PAGE; rows.length < MOST_ROWS_READ; ) {
      const page = ledger.page({ before: rows.at(-1)?.seq, limit });
      // A row that the disk refused is undone, and another gets its number. So the whole row must match.
      const known = page.findIndex((row) => row.seq === earlier?.newest?.seq && isDeepStrictEqual(row, earlier.newest));
      rows.push(...(known < 0 ? page : page.slice(0, known)));
      if (earlier && known >= 0)
        return { ...earlier, newest: rows[0] ?? earlier.newest, deeds: [...rows.filter(isDeed), ...earlier.deeds] };
      if (page.length < limit || (page.at(-1)?.at ?? 0) <= from) break;
      limit = Math.min(LIMITS.page, MOST_ROWS_READ - rows.length);
    }
    const start = rows.length >= MOST_ROWS_READ ? Math.max(from, rows.at(-1)?.at ?? from) : from;
    return { from, start, newest: rows[0], deeds: rows.filter(isDeed) };
  }

  return ({ from, to }: Absence) => {
    last = read(from, last?.from === from ? last : undefined);
    const { start, deeds } = last;
    return { start, rows: deeds.filter(({ at }) => at > start && at <= to) };
  };
}

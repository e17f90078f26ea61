import { z } from "zod";
import { LIMITS } from "../base/limits";
import { jsonColumn } from "../store/columns";
import type { Store } from "../store/store";
import { idsByDigit } from "./ids-by-digit";
import { RANK, section, sectionOfRank } from "./order";
import { IS_DEFERRED, IS_SNOOZED, IS_VISIBLE } from "./visibility";

const idsRow = z.object({ ids: jsonColumn(z.array(z.string())) });

/** The ids of the inbox's first `cardsAtOnce` cards, by section. */
export function sectionsOf(store: Store, now: number) {
  const ranks = idsByDigit(store, { table: "cards", where: IS_VISIBLE, digit: RANK }, now);
  let room: number = LIMITS.cardsAtOnce;
  return section.options.map((name) => {
    const cards = ([] as string[]).concat(...ranks.filter((_, rank) => sectionOfRank(rank) === name)).slice(0, room);
    room -= cards.length;
    return { name, cards };
  });
}

/** Soonest first. */
export function snoozedIds(store: Store, now: number): string[] {
  const sql = `SELECT json_group_array(id ORDER BY snoozed_until, seq) AS ids FROM cards INDEXED BY cards_deferred
    WHERE ${IS_DEFERRED} AND ${IS_SNOOZED}`;
  return store.get(idsRow, sql, [now])?.ids.slice(0, LIMITS.cardsAtOnce) ?? [];
}

import { z } from "zod";
import { LIMITS } from "../base/limits";
import { jsonColumn } from "../store/columns";
import type { Store } from "../store/store";
import { PLACE, section, sectionOfPlace } from "./order";
import { IS_DEFERRED, IS_SNOOZED, IS_VISIBLE } from "./visibility";

const idsRow = z.object({ ids: jsonColumn(z.array(z.string())) });
const placedRow = idsRow.extend({ places: jsonColumn(z.array(z.number())) });

/** As one row of JSON that is sorted here. For thousands of cards, a row each or SQLite's sort takes many times as long. */
function inOrder(store: Store, now: number) {
  const sql = `SELECT json_group_array(id) AS ids, json_group_array(${PLACE}) AS places FROM cards WHERE ${IS_VISIBLE}`;
  const { ids = [], places = [] } = store.get(placedRow, sql, [now]) ?? {};
  return ids
    .map((id, index) => ({ id, place: places[index] ?? 0 }))
    .sort((one, other) => one.place - other.place)
    .slice(0, LIMITS.cardsAtOnce);
}

/** The ids of the inbox's cards, by section. */
export function sectionsOf(store: Store, now: number) {
  const sections = section.options.map((name) => ({ name, cards: [] as string[] }));
  const named = new Map(sections.map(({ name, cards }) => [name, cards]));
  for (const { id, place } of inOrder(store, now)) named.get(sectionOfPlace(place))?.push(id);
  return sections;
}

/** Soonest first. */
export function snoozedIds(store: Store, now: number): string[] {
  const sql = `SELECT json_group_array(id ORDER BY snoozed_until, seq) AS ids FROM cards INDEXED BY cards_deferred
    WHERE ${IS_DEFERRED} AND ${IS_SNOOZED}`;
  return store.get(idsRow, sql, [now])?.ids.slice(0, LIMITS.cardsAtOnce) ?? [];
}

import assert from "node:assert/strict";
import { MINUTE_MS } from "../../../src/overseer/base/clock";
import { allowanceOf, nextPass, type PlanFacts } from "../../../src/overseer/scribe/plan";

const NINE = new Date(2030, 0, 7, 9).getTime();
const at = (minutes: number) => NINE + minutes * MINUTE_MS;
const MIDNIGHT = 15 * 60;
const caps = { budget: 100, tokens: 1000, turns: 500, ceiling: null };
const left = (used = {}) => allowanceOf(caps, { dollars: 0, tokens: 0, turns: 0, ...used });
const full = { unreadCharacters: 80_000 };

const CASES: [string, Partial<PlanFacts>, number][] = [
  ["after an idle hour", {}, 60],
  ["5 minutes after a turn when a pass is full", full, 5],
  ["5 minutes after a compaction", { compactedAt: at(0) }, 5],
  ["no sooner for a compaction that it has read past", { compactedAt: at(-1) }, 60],
  ["after three hours for an agent that is never idle for one", { unreadSince: at(-170) }, 10],
  ["not within 5 minutes of a turn, however late", { unreadSince: at(-600) }, 5],
  ...[30, 60, 120, 240, 240].map((minutes, index): (typeof CASES)[number] => [
    `${minutes} minutes after setback ${index + 1}`,
    { ...full, setbacks: index + 1, setbackAt: at(0) },
    minutes,
  ]),
  ["within its passes and its share", { ...full, passesToday: 9, allowance: left({ dollars: 9.9, tokens: 99 }) }, 5],
  ["tomorrow after ten passes", { ...full, passesToday: 10 }, MIDNIGHT],
  ["tomorrow after a tenth of the dollars", { ...full, allowance: left({ dollars: 10 }) }, MIDNIGHT],
  ["tomorrow after a tenth of the tokens", { ...full, allowance: left({ tokens: 100 }) }, MIDNIGHT],
  ["at once after the clock was set back", { unreadSince: at(900), lastTurnAt: at(900), setbackAt: at(900) }, 0],
];

describe("the scribe's next pass", () => {
  for (const [name, facts, minutes] of CASES) {
    it(`comes ${name}`, () => {
      const usual = { now: NINE, unreadCharacters: 500, unreadSince: NINE, lastTurnAt: NINE, compactedAt: null };
      const untroubled = { setbacks: 0, setbackAt: null, passesToday: 0, allowance: left() };
      assert.equal(Math.max(nextPass({ ...usual, ...untroubled, ...facts }).at, NINE), at(minutes));
    });
  }
});

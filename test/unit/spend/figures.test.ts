import assert from "node:assert/strict";
import { amount, amountOrOff, hoursOrNever } from "../../../src/overseer/base/amounts";
import { HOUR_MS } from "../../../src/overseer/base/clock";
import { isRoutine } from "../../../src/overseer/sessions/routine";
import { spikeIn } from "../../../src/overseer/spend/breaker";
import { localDay } from "../../../src/overseer/spend/caps";

describe("amounts as people type them", () => {
  const schemas = {
    dollars: amount("dollars"),
    tokens: amount("tokens"),
    turns: amount("turns"),
    ceiling: amountOrOff("dollars"),
    hours: hoursOrNever,
  };
  const cases = {
    dollars: [
      ["$20", 20],
      [" 20 USD ", 20],
      ["20$/day", 20],
      ["7,50", 7.5],
      ["$.5", 0.5],
      ["0.005", 0.005],
      ["$1,200.50", 1200.5],
      ["1.200,50", 1200.5],
      ["$1.5k", 1500],
      [20, 20],
      ["500k", /may be meant for tokens/],
      ["$1.000", /two ways/],
      ["€20", /not an amount of dollars/],
      ["20 tokens", /not an amount of dollars/],
      ["-5", /not an amount/],
      ["1,2,3", /not an amount/],
      ["off", /not an amount/],
      [0, /more than 0. In a shell/],
    ],
    tokens: [
      ["500k", 500_000],
      ["1.5M", 1_500_000],
      ["1,5m", 1_500_000],
      ["1.001k", 1001],
      ["2 million tokens", 2_000_000],
      ["1,000,000", 1_000_000],
      ["1.000.000", 1_000_000],
      ["1\u00a0000\u00a0000", 1_000_000],
      ["500.000", /two ways/],
      ["$20", /not an amount of tokens/],
      ["9999b", /too large/],
    ],
    turns: [
      ["1 turn", 1],
      ["2.5", /whole number/],
    ],
    ceiling: [
      ["Off", null],
      ["$5", 5],
    ],
    hours: [
      ["1.5h", 1.5],
      ["7d", 168],
      ["never", 0],
      [0, 0],
      ["0.01", /from 0.25/],
      ["soon", /from 0.25/],
    ],
  };
  for (const [kind, rows] of Object.entries(cases)) {
    for (const [typed, expected] of rows) {
      it(`reads ${JSON.stringify(typed)} as ${kind}: ${expected}`, () => {
        const { data, error } = schemas[kind].safeParse(typed);
        if (expected instanceof RegExp) assert.match(error?.issues[0].message ?? `took it as ${data}`, expected);
        else assert.equal(data, expected);
      });
    }
  }
});

describe("the breaker's rule", () => {
  const usd = (dollars: number) => ({ dollars, tokens: 0 });
  const tokens = (count: number) => ({ dollars: 0, tokens: count });
  for (const [what, last, earlier, trips] of [
    ["$10 with no history", usd(10), [], false],
    ["over $10 with no history", usd(10.01), [], true],
    ["2.5M tokens with no history", tokens(2_500_000), [], false],
    ["over 2.5M tokens with no history", tokens(2_500_001), [], true],
    ["a spike that is not over $2", usd(2), [usd(0.01)], false],
    ["a spike over $2", usd(2.01), [usd(0.01)], true],
    ["a spike that is not over 500k tokens", tokens(500_000), [tokens(100)], false],
    ["a spike over 500k tokens", tokens(500_001), [tokens(100)], true],
    ["just 5 times the median", usd(15), [usd(1), usd(2), usd(4), usd(90)], false],
    ["over 5 times the median, whatever the mean", usd(15.01), [usd(1), usd(2), usd(4), usd(90)], true],
    ["an expensive hour that is usual", usd(40), [usd(30), usd(35)], false],
    ["$5 where the earlier cost is unknown", usd(5), [tokens(1000)], false],
  ] as const) {
    it(`${trips ? "trips" : "does not trip"} on ${what}`, () =>
      assert.equal(spikeIn(last, () => [...earlier])?.cause === "breaker", trips));
  }
});

describe("the local day", () => {
  const zone = process.env.TZ;
  after(() => {
    if (zone === undefined) delete process.env.TZ;
    else process.env.TZ = zone;
  });
  for (const [timeZone, at, start, hours] of [
    ["America/New_York", "2030-03-10T20:00Z", "2030-03-10T05:00Z", 23],
    ["America/New_York", "2030-11-04T04:30Z", "2030-11-03T04:00Z", 25],
    ["America/Sao_Paulo", "2018-11-04T15:00Z", "2018-11-04T03:00Z", 23],
    ["Asia/Kolkata", "2030-01-07T18:30Z", "2030-01-07T18:30Z", 24],
  ] as const) {
    it(`has ${hours} hours in ${timeZone} at ${at}`, () => {
      process.env.TZ = timeZone;
      assert.deepEqual(localDay(Date.parse(at)), {
        start: Date.parse(start),
        end: Date.parse(start) + hours * HOUR_MS,
      });
    });
  }
});

describe("a routine reply", () => {
  for (const [reply, expected] of [
    ["[routine] Still watching.", true],
    ["\n[Routine]: Done.", true],
    ["Still watching.", false],
    ["It wrote [routine] first.", false],
    ["[routine] Shall I go on? Anyway, all is well.", false],
    ["[routine] Please confirm the branch.", false],
  ] as const) {
    it(`is ${expected ? "" : "not "}${JSON.stringify(reply)}`, () => assert.equal(isRoutine(reply), expected));
  }
});

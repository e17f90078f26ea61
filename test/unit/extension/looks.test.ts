import assert from "node:assert/strict";
import { lookOf, nearTime } from "../../../src/extension/looks";

const NOW = new Date(2030, 0, 7, 9).getTime();
const HOUR_MS = 3_600_000;
const agent = (standing) => lookOf({ wasStarted: true, condition: null, ...standing }, NOW);

describe("how an agent's standing reads", () => {
  it("gives never started, off, asleep, paused and needs attention their own words and icon", () => {
    const looks = [
      agent({ state: "off", wasStarted: false }),
      agent({ state: "off" }),
      agent({ state: "idle" }),
      agent({ state: "idle", condition: "asleep", asleepUntil: NOW + HOUR_MS }),
      agent({ state: "paused", condition: "over-budget" }),
      agent({ state: "failed" }),
    ];
    assert.deepEqual(
      looks.map(({ label }) => label),
      [
        ...["never started", "off", "idle", `asleep until ${nearTime(NOW + HOUR_MS, NOW)}`],
        ...["paused because it is out of budget", "needs attention: failed"],
      ],
    );
    assert.equal(new Set(looks.map(({ icon }) => icon)).size, looks.length);
  });

  it("says a different why for each pause", () => {
    const labels = ["all-paused", "untrusted", "over-budget", "tripped"]
      .map((condition) => agent({ state: "paused", condition }))
      .concat(agent({ state: "limited" }))
      .map(({ label }) => label);
    for (const label of labels) assert.match(label, /^paused because \w/);
    assert.equal(new Set(labels).size, 5);
  });

  it("says that one with no wake sleeps until it is needed, and leaves a session's words alone", () => {
    assert.equal(agent({ state: "idle", condition: "asleep", asleepUntil: null }).label, "asleep until needed");
    assert.equal(lookOf({ state: "failed", knownBy: "guess" }).label, "failed (guess)");
  });

  it("tells apart the same hour of today, tomorrow and the same weekday of later weeks", () => {
    const times = [0, 1, 7, 8].map((days) => nearTime(NOW + HOUR_MS + days * 24 * HOUR_MS, NOW));
    assert.equal(new Set(times).size, 4);
  });
});

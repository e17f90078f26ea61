import assert from "node:assert/strict";
import { Admission, PERSONS_LANE } from "../../../src/overseer/api/admission";
import { HOUR_MS, MINUTE_MS } from "../../../src/overseer/base/clock";
import { LIMITS } from "../../../src/overseer/base/limits";
import { FakeClock } from "../../support/fake-clock";

describe("admission", () => {
  let clock: FakeClock;
  let admission: Admission;
  const call = (lane: string, load = {}, work = async (): Promise<unknown> => "done") =>
    admission.admit(lane, { calls: 1, bytes: 0, ...load }, work).catch((error) => error.code ?? error.message);

  beforeEach(() => {
    clock = new FakeClock();
    admission = new Admission(clock, () => 0);
  });

  it("lets lanes take turns, and the person wait for none", async () => {
    const begun = [];
    const lanes = [..."a".repeat(12), ..."b".repeat(7), ...Array(6).fill(PERSONS_LANE)];
    await Promise.all(lanes.map((lane) => call(lane, {}, async () => begun.push(lane[0]))));
    assert.equal(begun.join(""), ["pppppp", "aaaaabbbbb", "aaaaabb", "aa"].join(""));
  });

  for (const [lane, most] of [
    ["an agent", LIMITS.callsAtOnce],
    [PERSONS_LANE, LIMITS.personsCallsAtOnce],
  ] as const) {
    it(`refuses ${lane} past ${most} calls under way, until they end in whatever way`, async () => {
      let fail: (error: Error) => void;
      const failure = new Promise((_resolve, reject) => (fail = reject));
      const held = call(lane, { calls: most }, () => failure);
      clock.jump(HOUR_MS);
      assert.deepEqual([await call(lane), await call("another")], ["too-many", "done"]);
      fail(new Error("failed"));
      assert.deepEqual([await held, await call(lane)], ["failed", "done"]);
    });
  }

  it("counts calls and bytes by the minute, whichever way the clock goes, and never the person's", async () => {
    for (const step of [MINUTE_MS, -HOUR_MS]) {
      for (const lane of ["calls", PERSONS_LANE])
        for (let made = 0; made < LIMITS.callsAMinute; made += 100)
          assert.equal(await call(lane, { calls: 100 }), "done");
      assert.equal(await call("bytes", { bytes: LIMITS.bytesAMinute }), "done");
      clock.jump(MINUTE_MS - 1);
      const outcomes = [await call("calls"), await call("bytes", { bytes: 1 }), await call(PERSONS_LANE)];
      assert.deepEqual(outcomes, ["too-many", "too-many", "done"]);
      clock.jump(step);
    }
    assert.equal(await call("calls"), "done");
  });
});

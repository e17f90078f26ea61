import assert from "node:assert/strict";
import { planCheckIns, turnsADay } from "../../../src/overseer/overseers/check-ins/plan";

describe("an overseer's check-ins", () => {
  const cases = [
    ["the defaults", [15, 360], [null, null], null, [15, 360], 100],
    ["never, for the fleet", [0, 360], [null, null], null, [0, 0], 0],
    ["never, but for this one", [0, 360], [30, null], null, [30, 360], 52],
    ["never, for this one alone", [15, 360], [0, null], null, [0, 0], 0],
    ["reviews only", [15, 360], [0, 720], null, [0, 720], 2],
    ["no reviews", [15, 0], [null, null], null, [15, 0], 96],
    ["an interval that divides no hour", [7, 360], [null, null], null, [7, 360], 210],
    ["its own pace", [15, 360], [null, null], 60, [60, 360], 28],
    ["its own pace against the person's never", [15, 360], [0, null], 60, [0, 0], 0],
  ] as const;
  for (const [name, fleet, own, pacedMinutes, minutes, turns] of cases) {
    it(`follow from ${name}`, () => {
      const cadences = ([heartbeatMinutes, reviewMinutes]: readonly number[]) => ({ heartbeatMinutes, reviewMinutes });
      const plan = planCheckIns({ agentId: "a", fleet: cadences(fleet), own: cadences(own), pacedMinutes, extras: [] });
      assert.deepEqual([plan.map((each) => each.everyMinutes), turnsADay(plan)], [minutes, turns]);
    });
  }
});

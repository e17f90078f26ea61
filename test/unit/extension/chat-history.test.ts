import assert from "node:assert/strict";
import fc from "fast-check";
import { withNewest } from "../../../src/webview/hub/chat/history";

const PAGE = 5;
const isSame = (one, other) => one === other;
/** The newest page of a record of the numbers from 1 to `count`. */
function pageOf(count: number) {
  const items = Array.from({ length: Math.min(count, PAGE) }, (_, index) => count - index);
  return { items, next: count > PAGE ? items.at(-1) : null };
}

describe("a chat's history", () => {
  it("has no gap or repeat, leads on to the earlier items, and keeps each item's number, however they arrive", () => {
    const arrivals = fc.array(fc.nat(PAGE + 2), { maxLength: 12 });
    fc.assert(
      fc.property(arrivals, (batches) => {
        let [count, history] = [0, withNewest(undefined, pageOf(0), isSame)];
        for (const batch of batches) {
          const before = history;
          count += batch;
          history = withNewest(before, pageOf(count), isSame);
          const { items, next, newestNumber } = history;
          assert.deepEqual(
            items,
            items.map((_, index) => count - index),
          );
          assert.equal(next, items.length < count ? items.at(-1) : null);
          if (batch >= PAGE) continue;
          assert.equal(items.length, before.items.length + batch);
          assert.equal(newestNumber, before.newestNumber + batch);
        }
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

import assert from "node:assert/strict";
import { lensAfter } from "../../../src/overseer/crews/reviews/lenses";
import { requireSticking } from "../../../src/overseer/crews/reviews/sticking";

describe("the rules of a review round", () => {
  for (const [reviewed, count] of [
    ["lead", 13],
    ["overseer", 6],
  ] as const)
    it(`takes each of the ${count} ${reviewed}'s lenses before it repeats one`, () => {
      const taken: string[] = [];
      for (let round = 0; round <= count; round++) taken.push(lensAfter(reviewed, taken.at(-1)));
      assert.deepEqual([new Set(taken).size, taken.at(-1)], [count, taken[0]]);
    });

  it("accepts only proof that names what makes the fix stick", () => {
    for (const proof of ["check: a test", "**Playbook:** a rule", "Move - done now"]) requireSticking(proof);
    for (const proof of ["Fixed it.", "checked: yes", "card:", "**check:**"])
      assert.throws(() => requireSticking(proof), /makes the fix stick/);
  });
});

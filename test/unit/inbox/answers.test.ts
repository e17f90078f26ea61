import assert from "node:assert/strict";
import { readTypedAnswer } from "../../../src/overseer/inbox/answers";

const COLOURS = ["Red", "Green", "Blue"];

describe("readTypedAnswer", () => {
  for (const [options, typed, choices] of [
    [COLOURS, "2", [2]],
    [COLOURS, "2.", [2]],
    [COLOURS, "1, 3", [1, 3]],
    [COLOURS, "3 1", [3, 1]],
    [COLOURS, "green", [2]],
    [COLOURS, "7", [7]],
    [COLOURS, "12", []],
    [COLOURS, "2 but darker", []],
    [COLOURS, "Greenish", []],
    [[], "2", []],
    [["4", "8"], "8", [2]],
    [["2", "4"], "2", [2]],
    [["3000", "8080"], "8080", [2]],
  ]) {
    it(`reads "${typed}" among [${options}] as ${choices.length > 0 ? `option ${choices}` : "words"}`, () => {
      const words = choices.length > 0 ? null : typed;
      assert.deepEqual(readTypedAnswer({ kind: "question", options, multiple: true }, typed), { choices, words });
    });
  }
});

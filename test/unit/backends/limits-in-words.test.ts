import assert from "node:assert/strict";
import { isSpentQuota } from "../../../src/overseer/backends/gemini-quota";
import { resetTimeIn } from "../../../src/overseer/backends/reset-time";

describe("a usage limit that is given in words", () => {
  const at = (day: number, hour: number, minute = 0, year = 2030) => new Date(year, 0, day, hour, minute).getTime();

  it("ends at the time that it names", () => {
    for (const [words, expected] of [
      ["resets 3pm (Europe/Paris)", at(7, 15)],
      ["resets 12:30am (UTC)", at(8, 0, 30)],
      ["resets 9am", at(7, 9)],
      ["resets Jan 9, 5:46pm (UTC)", at(9, 17, 46)],
      ["resets Jan 9 at 5pm (UTC)", at(9, 17)],
      ["resets Jan 2, 2031, 12pm (UTC)", at(2, 12, 0, 2031)],
      ["Try again at Jan 22nd, 2030 5:46 PM.", at(22, 17, 46)],
      ["Your quota will reset after 2h3m0s.", at(7, 11, 3)],
      ["Suggested retry after 600s.", at(7, 9, 10)],
      ["Please retry in 20ms.", undefined],
      ["resets 45pm", undefined],
      ["Your credit balance is too low", undefined],
    ] as const)
      assert.equal(resetTimeIn(words, at(7, 9)), expected, words);
  });

  it("is told from Gemini's rate limit", () => {
    for (const [message, isSpent] of [
      ["You have exhausted your daily quota on this model.", true],
      ["You have exhausted your capacity on this model. Your quota will reset after 8h44m7s.", true],
      ["You have exhausted your capacity on this model. Your quota will reset after 7s.", false],
      ["You exceeded your current quota, limit: 0", true],
      ["You exceeded your current quota, limit: 15\nPlease retry in 41.2s.", false],
      ["Your project has exceeded its monthly spending cap.", true],
      ["No capacity available for model gemini-2.5-pro on the server", false],
    ] as const)
      assert.equal(isSpentQuota(message), isSpent, message);
  });
});

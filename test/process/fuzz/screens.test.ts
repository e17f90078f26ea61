import assert from "node:assert/strict";
import fc from "fast-check";
import { CLI_NAMES } from "../../../src/overseer/terminals/clis/names";
import { titleOf } from "../../../src/overseer/terminals/screen/dialogs";
import { FRAME_ROWS, type Frame, GRID } from "../../../src/overseer/terminals/screen/frame";
import { guessFrom } from "../../../src/overseer/terminals/screen/guess";
import { LiveScreen } from "../../../src/overseer/terminals/screen/live-screen";
import { gistOf, progressIn, readScreen } from "../../../src/overseer/terminals/screen/reading";
import { mutated, runs, wildText } from "../../support/fuzz";
import { realScreens } from "../../support/real-screens";

const SAMPLES = CLI_NAMES.flatMap((cli) => Object.values(realScreens(cli)).map(({ rows }) => rows.join("\n")));
const ROWS = [...new Set(SAMPLES.flatMap((sample) => sample.split("\n")))];

const mark = fc.constantFrom(..."─│┃╭╰▄▀❯›>●•✦⎿■?1. (\n", "1. ", "(y/", "esc ", "漢", "e\u0301");
// A long run of one thing is what makes a regular expression backtrack.
const run = fc.tuple(mark, fc.nat(GRID.columns)).map(([each, count]) => each.repeat(count));
const piece = fc.oneof(wildText, mark, run, fc.constantFrom(...ROWS));
const screen = fc.oneof(
  mutated(fc.constantFrom(...SAMPLES), piece),
  fc.array(piece, { maxLength: 40, size: "max" }).map((rows) => rows.join("\n")),
);

const control = fc.oneof(
  fc
    .tuple(
      oneOf(["", "?", ">"]),
      fc.array(oneOf([0, 1, 2, 6, 7, 149, 500, 1049, 2 ** 31 - 1]), { maxLength: 3 }),
      oneOf([..."ABCDGHIJKLMPSTXZ@bdhlmrsu"]),
    )
    .map(([prefix, numbers, final]) => `\x1b[${prefix}${numbers.join(";")}${final}`),
  wildText.map((title) => `\x1b]0;${title}\x07`),
  oneOf(["\x1bc", "\x1bM", "\x1b#8", "\x1bP", "\x1b\\", "\r\n", "\b"]),
);

function oneOf<Value>(values: Value[]) {
  return fc.constantFrom(...values);
}

function assertReadable(frame: Frame, agent: string | null) {
  const sight = readScreen(frame, agent);
  assert.equal(gistOf(readScreen(frame, agent)), gistOf(sight), "The same frame was read in two ways.");
  assert.doesNotMatch(progressIn(frame), /\s/);
  const guess = guessFrom(sight);
  assert.equal(guess === undefined, ["menu", "unknown"].includes(sight.kind));
  assert.equal(typeof titleOf(guess?.text ?? ""), "string");
  return sight.kind;
}

describe("a fuzzed terminal screen", () => {
  it("is read as any program's without a fault, and the same each time", () => {
    const kinds = new Set();
    const property = fc.property(screen, fc.array(fc.nat(FRAME_ROWS)), wildText, (text, faint, title) => {
      const rows = text.split("\n").map((row) => row.slice(0, GRID.columns));
      for (const agent of [...CLI_NAMES, null])
        kinds.add(assertReadable({ rows: rows.slice(-FRAME_ROWS), faint, title }, agent));
    });
    fc.assert(property, runs(150));
    assert.deepEqual([...kinds].sort(), ["dialog", "menu", "ready", "unknown", "working"]);
  });

  it("is drawn within the grid from any escape sequences, however they are split", async () => {
    async function frameOf(chunks: string[]) {
      const live = new LiveScreen();
      await Promise.all(chunks.map((chunk) => new Promise<void>((drawn) => live.write(chunk, drawn))));
      const frame = live.frame();
      live.dispose();
      return frame;
    }
    const output = fc.array(fc.oneof(control, piece), { maxLength: 20, size: "max" });
    const property = fc.asyncProperty(output, fc.nat(), async (parts, at) => {
      const characters = [...parts.join("").toWellFormed()];
      const cut = at % (characters.length + 1);
      const frame = await frameOf([characters.join("")]);
      assert.deepEqual(await frameOf([characters.slice(0, cut).join(""), characters.slice(cut).join("")]), frame);
      assert.ok(frame.rows.length <= FRAME_ROWS && frame.rows.every((row) => row.length <= GRID.columns));
      assertReadable(frame, null);
    });
    await fc.assert(property, runs(25));
  });
});

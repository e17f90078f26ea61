import assert from "node:assert/strict";
import { CLI_NAMES } from "../../../src/overseer/terminals/clis/names";
import { titleOf, troubleIn } from "../../../src/overseer/terminals/screen/dialogs";
import { guessFrom } from "../../../src/overseer/terminals/screen/guess";
import { LiveScreen } from "../../../src/overseer/terminals/screen/live-screen";
import { progressIn, readScreen } from "../../../src/overseer/terminals/screen/reading";
import { unwrapped } from "../../../src/overseer/terminals/screen/rows";
import { edited, plainFrame, realScreens } from "../../support/real-screens";

const STATE_OF_SCENE = {
  idle: "idle",
  draft: "idle",
  done: "idle",
  tooldone: "idle",
  interrupted: "idle",
  "interrupted-tool": "idle",
  question: "asking",
  dialog: "asking",
  permission: "needs-permission",
  working: "working",
  tool: "working",
  failed: "failed",
  auth: "needs-sign-in",
  signin: "needs-sign-in",
  limit: "limited",
  "limit-awaited": "limited",
  menu: "menu",
  search: "menu",
  transcript: "menu",
};
const WRAPPED_QUESTION =
  "The project mixes two styles in nearly every file that I opened, so should I convert all of them to tabs or to spaces?";

const OTHER_PROGRAMS = {
  asking: [
    "Overwrite cart.js? [y/N]",
    "Proceed (yes/no)?",
    "Ok to proceed? (y)",
    "Add cart.js to the chat? (Y)es/(N)o/(D)on't ask again [Yes]:",
    "Stage this hunk [y,n,q,a,d,?]?",
    "[sudo] password for me:",
    "Press Enter to continue...",
    "Pick a target\n1) web\n2) desktop\nEnter a number:",
    "What should it say when the usage limit is reached?\n❯ 1. Sorry\n  2. Nothing",
    "Which one?\n❯ 1. Web\n  2. Desktop",
    "? Pick a framework (Use arrow keys)\n❯ Preact\n  Svelte",
    "⠹ Thinking…\nApply the edit? (y/n)",
    "Apply the edit? (y/n)\n⠹ Thinking…",
    "⠹ Thinking… Apply the edit? (y/n)",
    "> tidy up\nShould I keep the old API?\n\narchitect>",
  ],
  "needs-permission": ["Run rm -r build?\n› 1. Yes\n  2. No"],
  working: [
    "⠹ Thinking…",
    "Overwrite cart.js? [y/N] y\nCopying",
    "Steps:\n1. Build\n2. Test",
    "Downloading 50%",
    "<div>\n</div>",
    "ready in 300 ms\npress h + enter to show help",
  ],
  idle: ["> Is it done?\nAll done.\n>", "me@box:~/shop$", "I added the usage limit page.\n>"],
  limited: [
    "You have reached your daily limit.\n>",
    "What do you want to do?\n❯ 1. Stop and wait for limit to reset\n  2. Upgrade",
  ],
};

describe("reading a screen", () => {
  for (const cli of CLI_NAMES) {
    const screens = realScreens(cli);

    it(`gives each real screen of ${cli} its state`, () => {
      assert.ok(Object.keys(screens).length >= 15);
      for (const [name, frame] of Object.entries(screens)) {
        const scene = name.split(" ")[1];
        const sight = readScreen(frame, cli);
        assert.equal(guessFrom(sight)?.state ?? sight.kind, STATE_OF_SCENE[scene], name);
        if (sight.kind === "working") assert.equal(sight.isToolRunning, scene === "tool", name);
        if (sight.kind === "ready" && scene !== "interrupted")
          assert.equal(sight.draft, scene === "draft" ? "my draft" : "", name);
      }
    });

    it(`reads the questions of ${cli} whole, even under another name`, () => {
      for (const agent of [cli, null]) {
        const { text } = guessFrom(readScreen(screens["90x16 question"], agent));
        assert.equal(text, `I looked at the files.\n\n${WRAPPED_QUESTION}`);
      }
      const { text } = guessFrom(readScreen(screens["90x16 permission"], cli));
      assert.match(text, /touch a; sleep 9/);
      assert.match(
        titleOf(text),
        /^(?:Do you want to proceed\?|Would you like to run|Allow execution|Permission required)/,
      );
    });

    it(`does not take what ${cli} says about limits and choices for its own state`, () => {
      const frame = edited(screens["90x16 done"], "All done, tests pass.", "I fixed the usage limit page and its 401.");
      assert.equal(guessFrom(readScreen(frame, cli)).state, "idle");
    });
  }

  for (const [state, screens] of Object.entries(OTHER_PROGRAMS)) {
    it(`knows an unknown program that is ${state}`, () => {
      for (const text of screens) assert.equal(guessFrom(readScreen(plainFrame(text), null)).state, state, text);
    });
  }

  it("takes OpenCode for working while it waits out an error that is no limit", () => {
    const frame = realScreens("opencode")["160x50 limit-awaited"];
    assert.equal(
      readScreen(edited(frame, "You have reached your usage limit.", "Overloaded.".padEnd(34, ".")), "opencode").kind,
      "working",
    );
  });

  it("tells Gemini's spent quota from its rate limit by the delay", () => {
    const states = ["7200s", "20s"].map((delay) =>
      troubleIn(`You exceeded your current quota. Please retry in ${delay}.`),
    );
    assert.deepEqual(states, ["limited", "failed"]);
  });

  it("takes no limit from the words of a question tool", () => {
    for (const cli of ["claude", "gemini", "opencode"]) {
      const frame = edited(realScreens(cli)["90x16 dialog"], "Which database?", "The usage limit is reached.");
      const { state, text } = guessFrom(readScreen(frame, cli));
      assert.deepEqual([state, text.includes("usage limit")], ["asking", true], cli);
    }
  });

  it("takes no limit from a menu that only mentions limits", () => {
    const offer =
      "  A new model\n\n  Your usage limits go further.\n\n› 1. Try it\n  2. Not now\n\n  enter/esc confirm";
    assert.equal(readScreen(plainFrame(offer), "codex").kind, "menu");
  });

  it("finds the model that Codex and Gemini name under their input boxes", () => {
    const models = CLI_NAMES.map(
      (cli) => (readScreen(realScreens(cli)["90x16 working"], cli) as { model?: string }).model,
    );
    assert.deepEqual(models, [undefined, "scripted", "gemini-2.5-pro", undefined]);
  });

  it("sees no progress in a spinner and its clock, and some in a count of tokens", () => {
    const frame = realScreens("claude")["90x16 tool"];
    assert.equal(progressIn(edited(frame, "✽ Germinating… (4s", "· Germinating… (6m 9s")), progressIn(frame));
    assert.notEqual(progressIn(edited(frame, "10 tokens", "90 tokens")), progressIn(frame));
  });

  it("makes a word whole that was too long for a row", () => {
    const word = "x".repeat(50);
    assert.equal(unwrapped([`  ${word.slice(0, 38)}`, `  ${word.slice(38)} ends`], 40), `${word} ends`);
  });

  it("shows what is left on screen, and which rows are only a placeholder", async () => {
    const screen = new LiveScreen();
    const output = "\x1b]0;Title\x07⠹ Thinking\r\x1b[2KDone\x1b[999999999b\r\n❯\u00a0\x1b[2mTry this\x1b[0m";
    await new Promise<void>((drawn) => screen.write(output, drawn));
    assert.deepEqual(screen.frame(), { rows: ["Done", "❯ Try this"], faint: [1], title: "Title" });
    screen.dispose();
  });
});

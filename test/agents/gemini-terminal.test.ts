import assert from "node:assert/strict";
import { prepareGemini } from "../rig/gemini";
import { DATABASE_QUESTION, watchedTerminal } from "./watched-terminal";

describe("the real Gemini CLI in a terminal, watched through the opt-in", () => {
  const scene = watchedTerminal("gemini", prepareGemini, {
    BASH: (command) => ({ tool: "run_shell_command", input: { command } }),
    DIALOG: () => ({ tool: "ask_user", input: { questions: [{ ...DATABASE_QUESTION, type: "choice" }] } }),
    FAIL: () => ({ status: 400, message: "Broken." }),
  });
  const { submit, stateIs, onlyCard, hasFile, inbox, press } = scene;
  const gone = (words: RegExp) => () => assert.doesNotMatch(scene.shell.text(), words);
  const isIdle = async () => {
    await stateIs("idle");
    await scene.soon(gone(/Executing Hook/));
    assert.deepEqual(await inbox(), []);
  };

  it("is a session from its start", async () => {
    scene.start();
    await scene.shell.shows(/Type your message/);
    const { cli, terminal } = await stateIs("idle");
    assert.deepEqual([cli, terminal], ["gemini", scene.shell.pid]);
  });

  it("sends its question to the person, and refuses an answer from the inbox", async () => {
    await submit("DO_ASK Which file");
    assert.match((await onlyCard()).reason, /Answer in its terminal/);
    await assert.rejects(scene.answer("The first"), /Answer in its terminal/);
    assert.deepEqual((await scene.call("terminals.claimInput", { window: "w" })).input, []);
    assert.equal((await onlyCard()).answerable, false);
  });

  it("shows its own question tool without options, until it is answered in the terminal", async () => {
    await submit("DO_DIALOG");
    await scene.shell.shows(/Enter to select/);
    const { title, options } = await onlyCard();
    assert.deepEqual([title, options], ["Which database?", []]);
    await press("\r", gone(/Enter to select/));
    await isIdle();
  });

  for (const [how, key] of [
    ["allowed", "\r"],
    ["cancelled", "\x1b"],
  ]) {
    it(`clears the card of a permission that is ${how} in the terminal`, async () => {
      await submit(`DO_BASH touch ${how}`);
      await scene.shell.shows(/Allow once/);
      assert.equal((await onlyCard()).title, `Allow exec: touch ${how}`);
      await press(key, gone(/Allow once/));
      await isIdle();
      assert.equal(hasFile(how), how === "allowed");
    });
  }

  it("shows an interrupted turn and a failed one, which fire no hook", async () => {
    await submit("DO_HANG");
    await stateIs("working");
    scene.shell.type("\x1b");
    await isIdle();
    await press("\x15", () => scene.shell.text().includes("Type your message") || assert.fail(scene.shell.text()));
    await submit("DO_FAIL");
    assert.match((await stateIs("failed")).detail, /Broken/);
  });
});

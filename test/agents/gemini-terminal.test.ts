import assert from "node:assert/strict";
import { LiveScreen } from "../../src/overseer/terminals/screen/live-screen";
import { prepareGemini } from "../rig/gemini";
import { DATABASE_QUESTION, watchedTerminal } from "./watched-terminal";

describe("the real Gemini CLI in a terminal, watched through the opt-in", () => {
  let slowReply: Promise<string>;
  const screen = new LiveScreen();
  const scene = watchedTerminal("gemini", prepareGemini, {
    BASH: (command) => ({ tool: "run_shell_command", input: { command } }),
    DIALOG: () => ({ tool: "ask_user", input: { questions: [{ ...DATABASE_QUESTION, type: "choice" }] } }),
    SLOW: () => slowReply,
    FAIL: () => ({ status: 400, message: "Broken." }),
    SPEND: () => ({
      status: 429,
      message: "You exceeded your current quota. Please retry in 7200s.",
    }),
  });
  const { submit, stateIs, onlyCard, hasFile, inbox, press } = scene;
  const gone = (words: RegExp) => () => assert.doesNotMatch(scene.shell.text(), words);
  const isIdle = async () => {
    await stateIs("idle");
    await scene.soon(gone(/Executing Hook/));
    assert.deepEqual(await inbox(), []);
  };

  it("is a session from its start", async () => {
    scene.shell.onOutput((output) => screen.write(output, () => {}));
    scene.start();
    await scene.shell.shows(/Type your message/);
    const { cli, terminal } = await stateIs("idle");
    assert.deepEqual([cli, terminal], ["gemini", scene.shell.pid]);
  });

  /** The person looks away before the turn ends with its question. */
  async function askWhileAway(question: string) {
    let endTurn: (message: string) => void;
    slowReply = new Promise((resolve) => (endTurn = resolve));
    await submit(`DO_SLOW ${question}`);
    await scene.reportWindow();
    endTurn(`${question}?`);
    return onlyCard();
  }

  it("takes an answer as its next prompt", async () => {
    await askWhileAway("Which file");
    await scene.answer("DO_ASK Which line");
    await scene.soon(async () => assert.equal((await onlyCard()).title, "Which line?"));
    await scene.answer("!touch ran");
    await scene.modelGets(/^Answer to card-\w+: !touch ran$/);
    await isIdle();
    assert.equal(hasFile("ran"), false);
  });

  it("is let go at the person's first key, and the card then points to the terminal", async () => {
    assert.equal((await askWhileAway("Which folder")).answerable, true);
    scene.shell.type("x");
    await scene.soon(gone(/Executing Hook/));
    scene.shell.type("\x7f");
    await scene.soon(() => assert.match(scene.shell.text(), /Type your message/));
    // The keeper finds the hook gone at its next pass, which any change brings on.
    await scene.reportWindow([scene.shell.pid, process.pid]);
    await scene.soon(async () => assert.equal((await onlyCard()).answerable, false));
    await assert.rejects(scene.answer("The first"), /Answer in its terminal/);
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

  it("shows a spent quota from its screen, and when it ends once its dialog is closed", async () => {
    await submit("DO_SPEND");
    await scene.shell.shows(/Keep trying|Switch to/);
    await scene.soon(async () => {
      const about = { terminal: scene.shell.pid, watch: "w", agent: "gemini", name: "bash", folder: null };
      await scene.call("terminals.show", { window: "w", screens: [{ ...about, shows: screen.frame() }] });
      const [{ state, knownBy }] = await scene.sessions();
      assert.deepEqual([state, knownBy], ["limited", "guess"]);
    });
    await press("\x1b[A", () => assert.match(scene.shell.text(), /● \d\. Stop/));
    scene.shell.type("\r");
    await scene.soon(async () => assert.equal((await stateIs("limited")).knownBy, "hook"));
    assert.match((await onlyCard()).title, /reached its usage limit/);
    const { limitResetsAt } = await stateIs("limited");
    assert.equal(Math.round((limitResetsAt - Date.now()) / 3_600_000), 2);
  });
});

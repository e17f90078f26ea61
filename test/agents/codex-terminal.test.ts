import assert from "node:assert/strict";
import { prepareCodex } from "../rig/codex";
import { DATABASE_QUESTION, watchedTerminal } from "./watched-terminal";

describe("the real Codex in a terminal, watched through its hooks", () => {
  const scene = watchedTerminal("codex", prepareCodex, {
    BASH: (cmd) => ({
      tool: "exec_command",
      input: { cmd, sandbox_permissions: "require_escalated", justification: "Why not" },
    }),
    DIALOG: () => ({ tool: "request_user_input", input: { questions: [{ id: "database", ...DATABASE_QUESTION }] } }),
    FAIL: () => ({ status: 401, message: "Invalid key." }),
    SPEND: () => ({ status: 429, type: "usage_limit_reached", message: "Spent." }),
  });
  const { submit, stateIs, onlyCard, answer, modelGets, hasFile, inbox, press } = scene;
  const gone = (words: RegExp) => () => assert.doesNotMatch(scene.shell.text(), words);

  it("asks once to trust the hooks, and is a session from its first prompt", async () => {
    scene.start("--model", "scripted");
    await scene.shell.shows(/Trust all and continue/);
    await press("\x1b[B", () => assert.match(scene.shell.text(), /› 2\. Trust all/));
    await press("\r", gone(/Trust all and continue/));
    await scene.shell.shows(/Ask Codex to do anything/);
    await submit("DO_ASK Which file");
    const { cli, model, terminal } = await stateIs("asking");
    assert.deepEqual([cli, model, terminal], ["codex", "scripted", scene.shell.pid]);
    assert.equal((await scene.sessions()).length, 1);
  });

  it("gets a long answer that starts with ! as a prompt, and keeps a draft in shell mode", async () => {
    scene.shell.type("!touch draft");
    await scene.shell.shows(/Shell mode/);
    await answer(`!touch ran\n/quit ${"A long answer. ".repeat(500)}`);
    await modelGets(/^Answer to card-\w+: !touch ran\n\/quit (A long answer\. ?){500}$/);
    await stateIs("idle");
    assert.deepEqual([hasFile("ran"), hasFile("draft"), await inbox()], [false, false, []]);
    await scene.shell.shows(/touch draft[\s\S]*Shell mode/);
    await press("\x7f".repeat(12), gone(/Shell mode/));
  });

  for (const [how, key] of [
    ["allowed", "y"],
    ["cancelled", "\x1b"],
  ]) {
    it(`shows a permission without options, and clears it when it is ${how} in the terminal`, async () => {
      await submit(`DO_BASH touch ${how}`);
      await scene.shell.shows(/Yes, proceed/);
      const { title, options, reason } = await onlyCard();
      assert.deepEqual([title, options], [`Allow Bash: touch ${how}`, []]);
      assert.match(reason, /Answer in its terminal/);
      await press(key, gone(/Yes, proceed/));
      await stateIs("idle");
      assert.deepEqual([await inbox(), hasFile(how)], [[], how === "allowed"]);
    });
  }

  it("shows its own question tool, from a hook in the background, until it is answered in the terminal", async () => {
    // It ignores the key until it has finished the last turn.
    await press("\x1b[Z", () => assert.match(scene.shell.text(), /Plan mode/));
    await submit("DO_DIALOG");
    await scene.shell.shows(/Use SQLite/);
    assert.equal((await onlyCard()).title, "Which database?");
    await press("\r", () => assert.ok(scene.model.requests.at(-1).lastToolResult));
    await stateIs("idle");
    assert.deepEqual(await inbox(), []);
  });

  it("shows a refused key and a usage limit, which fire no hook", async () => {
    await submit("DO_FAIL");
    await stateIs("needs-sign-in");
    await submit("DO_SPEND");
    await stateIs("limited");
    await scene.call("inbox.dismiss", { card: (await onlyCard()).id });
  });

  it("ends with its process, and is watched again when it is resumed through the opt-in alone", async () => {
    scene.shell.type("\x04");
    await scene.shell.shows(/shell>$/);
    // The editor closes the terminal that it started Codex in.
    await scene.reportWindow([]);
    await stateIs("ended");
    scene.shell.type("clear; codex --no-daemon --model scripted resume --last\r");
    await scene.shell.shows(/DO_SPEND[\s\S]*Ask Codex to do anything/);
    await submit("DO_ASK Still there");
    await stateIs("asking");
    await answer("Yes");
    await modelGets(/^Answer to card-\w+: Yes$/);
  });

  it("gets its project's memory, and again after a compaction", () =>
    scene.getsMemoryAgainAfter("/compact", /ontext compacted/));
});

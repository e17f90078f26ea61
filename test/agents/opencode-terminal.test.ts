import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { HOUR_MS } from "../../src/overseer/base/clock";
import { prepareOpenCode } from "../rig/opencode";
import { DATABASE_QUESTION, watchedTerminal } from "./watched-terminal";

describe("the real OpenCode in a terminal, watched through its plugin", () => {
  const scene = watchedTerminal("opencode", prepareOpenCode, {
    BASH: (command) => ({ tool: "bash", input: { command, description: "A command" } }),
    DIALOG: () => ({ tool: "question", input: { questions: [DATABASE_QUESTION] } }),
    TASK: (words) => ({
      tool: "task",
      input: { description: "Sub", prompt: `DO_BASH ${words}`, subagent_type: "general" },
    }),
    FAIL: () => ({ status: 401, message: "Invalid key." }),
    SPEND: () => ({ status: 429, message: "You have reached your usage limit." }),
  });
  const { submit, stateIs, onlyCard, answer, modelGets, hasFile, inbox, press } = scene;

  it("is a session from its start", async () => {
    const config = join(scene.userHome(), ".config", "opencode", "opencode.json");
    writeFileSync(config, JSON.stringify({ ...JSON.parse(readFileSync(config, "utf8")), permission: { bash: "ask" } }));
    scene.start();
    await scene.shell.shows(/Ask anything/);
    const { cli, terminal } = await stateIs("idle");
    assert.deepEqual([cli, terminal], ["opencode", scene.shell.pid]);
  });

  it("gets a long answer that starts with ! as a prompt, and keeps a draft in shell mode", async () => {
    await submit("DO_ASK Which file");
    assert.equal((await stateIs("asking")).model, "anthropic/claude-sonnet-4-5");
    // Its screen lags behind its plugin, and a key typed before it has left its home page is lost.
    await scene.shell.shows(/Which file\?/);
    scene.shell.type("!");
    await scene.shell.shows(/shell mode/);
    scene.shell.type("touch draft");
    await answer(`!touch ran\n/exit ${"A long answer. ".repeat(100)}`);
    await modelGets(/^Answer to card-\w+: !touch ran\n\/exit (A long answer\. ?){100}$/);
    await stateIs("idle");
    assert.deepEqual([hasFile("ran"), hasFile("draft"), await inbox()], [false, false, []]);
    await scene.shell.shows(/touch draft[\s\S]*shell mode/);
    await press("\x7f".repeat(12), () => assert.doesNotMatch(scene.shell.text(), /shell mode/));
  });

  it("answers its own question tool from the card", async () => {
    await submit("DO_DIALOG");
    assert.deepEqual((await onlyCard()).options, ["Postgres", "SQLite"]);
    await answer("2");
    await modelGets(/"Which database\?"="SQLite"/);
    await stateIs("idle");
  });

  it("denies a permission from the card while its own dialog shows", async () => {
    await submit("DO_BASH touch denied");
    await scene.shell.shows(/Permission required/);
    const card = await onlyCard();
    assert.equal(card.title, "Allow bash: touch denied");
    await scene.call("inbox.answer", { card: card.id, choices: [2], words: "Not here" });
    await modelGets(/They say: Not here/);
    await stateIs("idle");
    assert.equal(hasFile("denied"), false);
  });

  it("allows a subagent's permission from the card, in the same session", async () => {
    await submit("DO_TASK touch below");
    await answer("Allow");
    await modelGets(/task_result/);
    await stateIs("idle");
    assert.deepEqual([hasFile("below"), (await scene.sessions()).length], [true, 1]);
  });

  it("clears the card of a permission that is allowed in the terminal", async () => {
    await submit("DO_BASH touch allowed");
    await stateIs("needs-permission");
    await press("\r", () => assert.ok(hasFile("allowed")));
    await stateIs("idle");
    assert.deepEqual(await inbox(), []);
  });

  it("gets its project's memory, and again after a compaction", () =>
    scene.getsMemoryAgainAfter("/compact", /Compaction/));

  it("shows an interrupted turn, a refused key and a usage limit", async () => {
    await submit("DO_HANG");
    await stateIs("working");
    await press("\x1b", () => assert.match(scene.shell.text(), /again to interrupt/));
    scene.shell.type("\x1b");
    await stateIs("idle");
    await submit("DO_FAIL");
    await stateIs("needs-sign-in");
    scene.model.retryAfterMs = 2 * HOUR_MS;
    await submit("DO_SPEND");
    const { limitResetsAt } = await stateIs("limited");
    assert.equal(Math.round((limitResetsAt - Date.now()) / HOUR_MS), 2);
  });
});

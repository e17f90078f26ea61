import assert from "node:assert/strict";
import { MINUTE_MS } from "../../../src/overseer/base/clock";
import { startTestHost, type TestHost } from "../../support/test-host";
import { agentAt, idleProcess, terminalAgent } from "./terminal-agent";

describe("a terminal agent's state and cards", () => {
  let host: TestHost;
  let agentProcess: ReturnType<typeof idleProcess>;
  let agent: Awaited<ReturnType<typeof agentAt>>;
  const state = async () => (await agent.session()).state;
  const titles = async () => (await host.inbox()).map((card) => card.title);

  beforeEach(async () => {
    host = await startTestHost();
    agentProcess = idleProcess();
    agent = await agentAt(host, agentProcess.pid);
  });

  it("only marks it unread when a turn simply finishes", async () => {
    await agent.prompt("Tidy the cart");
    assert.equal(await state(), "working");
    assert.equal(await agent.endTurn("I tidied it."), null);
    const { state: after, unread, knownBy, subject, lastMessage } = await agent.session();
    assert.deepEqual(
      [after, unread, knownBy, subject, lastMessage],
      ["idle", true, "hook", "Tidy the cart", "I tidied it."],
    );
    assert.deepEqual(await host.ledger(), []);
  });

  it("puts a question straight in the inbox while the overseer is off, until the person prompts the agent", async () => {
    const wait = await agent.endTurn("Which database?\n\n1. Postgres\n2. SQLite");
    const [card] = await host.inbox();
    assert.deepEqual(
      [card.title, card.options, card.reason],
      ["Which database?", ["Postgres", "SQLite"], "The overseer is off."],
    );
    assert.equal(await state(), "asking");
    await agent.prompt("Postgres");
    assert.deepEqual(await titles(), []);
    assert.deepEqual(await agent.listen(wait), { type: "leave" });
  });

  it("is idle once its question is dismissed", async () => {
    await agent.endTurn("Which database?");
    await host.call("inbox.dismiss", { card: (await host.inbox())[0].id });
    assert.equal(await state(), "idle");
  });

  it("clears a question that it asked through our tool when the person prompts it", async () => {
    await (await host.mcp("Its own client", { "overseer-pid": String(agent.pid) })).use("ask", { question: "Which?" });
    assert.equal((await host.inbox())[0].source, "claude");
    await agent.prompt("The first");
    assert.deepEqual(await titles(), []);
  });

  it("keeps a question standing through a turn that a background job started", async () => {
    await agent.endTurn("Which database?");
    await agent.prompt("<task-notification>", false);
    await agent.endTurn("The build finished.");
    assert.deepEqual([await state(), await titles()], ["asking", ["Which database?"]]);
  });

  it("clears a permission's card when that call finishes, and not when another does", async () => {
    await agent.showPermission("make");
    await agent.report({ type: "tool-finished", thread: "", call: "other" });
    await agent.report({ type: "tool-finished", thread: "subagent", call: "make" });
    assert.deepEqual([await state(), await titles()], ["needs-permission", ["Allow make?"]]);
    await agent.report({ type: "tool-finished", thread: "", call: "make" });
    assert.deepEqual([await state(), await titles()], ["working", []]);
  });

  it("is idle once the person cancels a dialog", async () => {
    await agent.showPermission("make");
    await agent.report({ type: "dialog-cancelled", thread: "", call: "make" });
    assert.deepEqual([await state(), await titles()], ["idle", []]);
  });

  it("keeps a subagent's dialog when the main turn ends", async () => {
    await agent.showPermission("make", "subagent");
    await agent.endTurn("It runs in the background.");
    assert.deepEqual([await state(), await titles()], ["needs-permission", ["Allow make?"]]);
  });

  it("lets no late event undo a later one", async () => {
    const at = host.clock.now() + 1;
    await agent.showPermission("make");
    await agent.report({ type: "tool-finished", thread: "", call: "make" }, { at });
    await agent.report({ type: "turn-ended", message: "An old question?" }, { at });
    await agent.report({ type: "prompted", text: "old", byPerson: true }, { at });
    assert.deepEqual([await state(), await titles()], ["needs-permission", ["Allow make?"]]);
  });

  it("goes on hearing events after the clock is set back", async () => {
    await agent.endTurn("Which database?");
    host.clock.jump(-60 * MINUTE_MS);
    await agent.prompt("Postgres");
    assert.deepEqual([await state(), await titles()], ["working", []]);
  });

  it("gives a failure its own state and one card, which the next prompt clears", async () => {
    for (let time = 0; time < 2; time++) await agent.report({ type: "failed", state: "limited", message: "429" });
    assert.deepEqual([await state(), await titles()], ["limited", ["claude reached its usage limit"]]);
    await agent.prompt("Again");
    assert.deepEqual(await titles(), []);
  });

  it("ends the session and its question when the process goes without a word", async () => {
    await agent.endTurn("Which database?");
    await agentProcess.end();
    await host.advance(MINUTE_MS);
    assert.deepEqual([await state(), await titles()], ["ended", []]);
  });

  it("ignores a report about a pid that is now another process", async () => {
    await agent.report({ type: "turn-ended", message: "From the last boot?" }, { startedAt: "another:1" });
    assert.deepEqual([await state(), await titles()], ["idle", []]);
  });

  it("stores no secret and no control sequence that it overhears", async () => {
    const secret = `ghp_${"a1B2".repeat(9)}`;
    await agent.prompt(`Use ${secret}`);
    await agent.endTurn(`\x1b[2JIs ${secret} the right token?`);
    const stored = JSON.stringify([await agent.session(), await host.inbox(), await host.ledger()]);
    assert.match(stored, /the right token/);
    assert.doesNotMatch(stored, /a1B2|\\u001b/);
  });

  it("finds the terminal of an agent that spoke before its window, and reads it when the person turns to it", async () => {
    const inTerminal = await terminalAgent(host);
    await inTerminal.endTurn("Done.");
    const window = await host.joinWindow({ terminals: [inTerminal.shell.pid] });
    assert.deepEqual(
      [(await inTerminal.session()).terminal, (await inTerminal.session()).unread],
      [inTerminal.shell.pid, true],
    );
    await window.report({ lookingAt: inTerminal.shell.pid });
    assert.equal((await inTerminal.session()).unread, false);
    assert.equal((await agent.session()).terminal, null);
  });
});

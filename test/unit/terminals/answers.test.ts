import assert from "node:assert/strict";
import { MINUTE_MS } from "../../../src/overseer/base/clock";
import { eventually } from "../../support/eventually";
import { cardIn } from "../../support/scripted-agent";
import { startTestHost, type TestHost } from "../../support/test-host";
import { agentAt, idleProcess, terminalAgent } from "./terminal-agent";

describe("answers to a terminal agent", () => {
  let host: TestHost;
  let agent: Awaited<ReturnType<typeof terminalAgent>>;
  let window: Awaited<ReturnType<TestHost["joinWindow"]>>;

  const claim = async (by = window) => (await host.call("terminals.claimInput", { window: by.id })).input;
  const actions = async () => (await host.ledger()).map((row) => row.action);
  const replying = () =>
    host.startOverseer((turn) => turn.tool("reply", { card: cardIn(turn), answer: "Tabs", reason: "Style" }));

  async function answerFirstCard(answer: string) {
    const [card] = await host.inbox();
    return { id: card.id, ...(await host.call("inbox.answer", { card: card.id, answer })) };
  }

  beforeEach(async () => {
    host = await startTestHost();
    agent = await terminalAgent(host);
    window = await host.joinWindow({ terminals: [agent.shell.pid] });
  });

  describe("from the person", () => {
    it("are typed once, by the terminal's own window, and count as delivered on evidence", async () => {
      const other = await host.joinWindow();
      await agent.endTurn("Tabs or spaces?");
      const { id } = await answerFirstCard("Tabs");
      assert.deepEqual(await claim(other), []);
      const [{ terminal, keys }] = await claim();
      assert.equal(terminal, agent.shell.pid);
      assert.ok(keys.includes(`Answer to ${id}: Tabs`));
      assert.deepEqual(await claim(), []);
      await agent.prompt(`Answer to ${id}: Tabs`);
      assert.deepEqual([await claim(other), await claim(), await claim()], [[], [{ terminal, keys: "\x7f" }], []]);
      await agent.endTurn("Done.");
      await host.advance(2 * MINUTE_MS);
      assert.deepEqual([await host.inbox(), (await agent.session()).state], [[], "idle"]);
    });

    it("come back with their words when the agent never confirms them, and can be sent again", async () => {
      await agent.endTurn("Tabs or spaces?");
      await answerFirstCard("Tabs, please");
      await claim();
      await host.advance(MINUTE_MS);
      const [card] = await host.inbox();
      assert.match(card.reason, /Your answer did not arrive/);
      assert.equal(card.recommendation, "Tabs, please");
      await answerFirstCard("Tabs, please");
      assert.equal((await claim()).length, 1);
    });

    it("come back unconfirmed no later because the clock was set back", async () => {
      await agent.endTurn("Tabs or spaces?");
      await answerFirstCard("Tabs");
      await claim();
      host.clock.setBack(600 * MINUTE_MS);
      await host.advance(MINUTE_MS);
      assert.deepEqual(
        (await host.inbox()).map(({ recommendation }) => recommendation),
        ["Tabs"],
      );
    });

    it("cannot end the paste early or press keys", async () => {
      await agent.endTurn("Tabs or spaces?");
      const { id } = await answerFirstCard("!a\x1b[201~\r\x03b");
      const [{ keys }] = await claim();
      assert.equal(keys.split("\x1b[200~").at(-1).split("\x1b[201~")[0], `Answer to ${id}: !a\ufffd[201~\n\ufffdb`);
    });

    it("are never typed into the shell of a suspended agent", async () => {
      await agent.endTurn("Tabs or spaces?");
      agent.shell.type("\x1a");
      await agent.shell.shows(/Stopped[\s\S]*shell>/);
      await answerFirstCard("Tabs");
      assert.deepEqual(await claim(), []);
      assert.match((await host.inbox())[0].reason, /suspended or gone/);
    });

    it("are kept in an alert when the session ends first", async () => {
      await agent.endTurn("Tabs or spaces?");
      await answerFirstCard("Tabs, always");
      await agent.report({ type: "ended" });
      assert.deepEqual(await claim(), []);
      assert.match((await host.inbox())[0].body, /You answered: Tabs, always/);
    });

    for (const [what, event] of Object.entries({
      "asked something else": { type: "turn-ended", message: "Shall I force-push?" },
      "been prompted": { type: "prompted", text: "Do something else", byPerson: true },
      "been cleared": { type: "started" },
    })) {
      it(`are never typed once the agent has ${what}, and are kept in an alert`, async () => {
        await agent.endTurn("Shall I add tests?");
        await answerFirstCard("Yes, all of them");
        await agent.report(event);
        await agent.endTurn("Done.");
        assert.deepEqual(await claim(), []);
        assert.match((await host.inbox()).at(-1).body, /It asked: Shall I add tests\?\nYou answered: Yes, all of them/);
      });
    }

    it("wait while a dialog shows, since Enter would answer it", async () => {
      await agent.endTurn("Tabs or spaces?");
      await answerFirstCard("Tabs");
      await agent.showPermission("make", "subagent");
      assert.deepEqual(await claim(), []);
      await agent.report({ type: "dialog-cancelled", thread: "subagent", call: "make" });
      assert.equal((await claim()).length, 1);
    });

    it("wait, and say why, while paused, looked at, or without their window", async () => {
      await agent.endTurn("Tabs or spaces?");
      await host.call("settings.set", { key: "paused", value: true });
      assert.match((await answerFirstCard("Tabs")).waiting, /paused/);
      assert.deepEqual(await claim(), []);
      await window.report({ lookingAt: agent.shell.pid });
      await host.call("settings.set", { key: "paused", value: false });
      assert.match((await agent.session()).waiting, /look away/);
      assert.deepEqual(await claim(), []);
      await host.restart();
      assert.match((await agent.session()).waiting, /window/);
      assert.equal((await claim(await host.joinWindow({ terminals: [agent.shell.pid] }))).length, 1);
    });

    it("go through the hook when the agent is in no terminal of ours", async () => {
      const elsewhere = await agentAt(host, idleProcess().pid);
      const wait = await elsewhere.endTurn("Tabs or spaces?");
      await answerFirstCard("Tabs");
      assert.match((await elsewhere.listen(wait)).text, /The person answered in their inbox: Tabs/);
    });
  });

  describe("from the overseer", () => {
    it("go through the hook, labelled, and are never typed", async () => {
      await replying();
      const outcome = await agent.listen(await agent.endTurn("Tabs or spaces?"));
      assert.match(outcome.text, /not from the person[\s\S]*Tabs/);
      assert.deepEqual(await claim(), []);
      await agent.prompt(`<task-notification>${outcome.text}`, false);
      await host.advance(2 * MINUTE_MS);
      assert.deepEqual(await host.inbox(), []);
    });

    it("wait until the person looks away", async () => {
      const overseer = await replying();
      await agent.prompt("Format it");
      const wait = await agent.endTurn("Tabs or spaces?");
      await host.advance(3 * MINUTE_MS);
      assert.deepEqual([overseer.turns.length, (await actions()).at(-1)], [0, "card.raised"]);
      await window.report({ lookingAt: null });
      assert.equal((await agent.listen(wait)).type, "wake");
    });

    it("do not hide a question from a person who only seems to be looking", async () => {
      await replying();
      await agent.prompt("Format it");
      await agent.endTurn("Tabs or spaces?");
      assert.equal((await host.inbox())[0].boundFor, "global");
      await host.advance(5 * MINUTE_MS);
      assert.equal((await host.inbox())[0].reason, "You were looking at its terminal.");
    });

    it("are dropped, on the record, when the person prompts the agent first", async () => {
      await replying();
      const wait = await agent.endTurn("Tabs or spaces?");
      await eventually(async () => assert.ok((await actions()).includes("card.answered")));
      await agent.prompt("Spaces");
      assert.deepEqual(await agent.listen(wait), { type: "leave" });
      assert.ok((await actions()).includes("reply.dropped"));
    });

    it("give the question to the person when the hook has gone", async () => {
      await replying();
      await agent.endTurn("Tabs or spaces?");
      await eventually(async () => assert.ok((await actions()).includes("card.answered")));
      await agent.killHook();
      await host.advance(MINUTE_MS);
      assert.match((await host.inbox())[0].reason, /overseer's reply did not arrive/);
    });

    it("are refused while a permission dialog shows", async () => {
      let result: Promise<{ text: string }>;
      await host.startOverseer((turn) => {
        result = agent
          .showPermission("make", "subagent")
          .then(() => turn.tool("reply", { card: cardIn(turn), answer: "Yes", reason: "r" }));
        return result;
      });
      await agent.endTurn("Tabs or spaces?");
      assert.match((await eventually(() => result.then((each) => each))).text, /permission or plan dialog/);
    });
  });

  describe("in a dialog", () => {
    it("allow only on the person's yes, which no overseer sees", async () => {
      const overseer = await replying();
      const wait = await agent.showPermission();
      await answerFirstCard("allow");
      assert.deepEqual(await agent.listen(wait), { type: "allow" });
      assert.deepEqual([(await agent.session()).state, overseer.turns.length], ["working", 0]);
    });

    it("deny with the person's words, and grant nothing when dismissed", async () => {
      const denied = await agent.showPermission("one");
      await host.call("inbox.answer", { card: (await host.inbox())[0].id, choices: [2], words: "Not there" });
      assert.deepEqual(await agent.listen(denied), { type: "deny", words: "Not there" });
      const dismissed = await agent.showPermission("two");
      await host.call("inbox.dismiss", { card: (await host.inbox())[0].id });
      const listening = agent.listen(dismissed);
      assert.equal((await agent.session()).state, "needs-permission");
      await agent.report({ type: "dialog-cancelled", thread: "", call: "two" });
      assert.deepEqual([await listening, (await agent.session()).state], [{ type: "leave" }, "idle"]);
    });

    it("refuse words with a yes, which could not carry them", async () => {
      await agent.showPermission();
      const [{ id }] = await host.inbox();
      await assert.rejects(
        host.call("inbox.answer", { card: id, choices: [1], words: "But skip step 3" }),
        /words: .* only with "Deny"/,
      );
      assert.equal((await host.inbox()).length, 1);
    });

    it("from the overseer are marked as dropped when the person answers in the terminal first", async () => {
      await replying();
      await agent.report({
        type: "questions-shown",
        thread: "",
        call: "ask",
        questions: [{ title: "Tabs?", body: "", options: [], multiple: false }],
      });
      await eventually(async () => assert.ok((await actions()).includes("card.answered")));
      await agent.report({ type: "tool-finished", thread: "", call: "ask" });
      assert.equal((await actions()).at(-1), "reply.dropped");
    });

    it("reach a hook that was waiting through a change of host", async () => {
      const listening = agent.listen(await agent.showPermission());
      await host.restart();
      await answerFirstCard("1");
      assert.deepEqual(await listening, { type: "allow" });
    });

    it("say so when no hook is there to carry them", async () => {
      await agent.showPermission();
      await agent.killHook();
      await answerFirstCard("1");
      assert.match((await host.inbox())[0].reason, /Answer in its terminal/);
    });

    it("go in together once each of its questions is answered", async () => {
      const questions = ["Database?", "Colours?"].map((title) => ({
        title,
        body: "",
        options: ["A", "B"],
        multiple: true,
      }));
      const listening = agent.listen(
        await agent.report({ type: "questions-shown", thread: "", call: "ask", questions }),
      );
      await answerFirstCard("My own");
      assert.equal((await agent.session()).state, "asking");
      await answerFirstCard("1, 2");
      assert.deepEqual(await listening, { type: "answers", answers: ["My own", "A, B"] });
    });
  });
});

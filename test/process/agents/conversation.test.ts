import assert from "node:assert/strict";
import { join } from "node:path";
import { HOUR_MS, MINUTE_MS } from "../../../src/overseer/base/clock";
import { eventually } from "../../support/eventually";
import { crash, hang } from "../../support/scripted-agent";
import { startTestHost, type TestHost } from "../../support/test-host";

describe("an agent's conversation", () => {
  let host: TestHost;
  beforeEach(async () => {
    host = await startTestHost();
  });
  const send = (text: string) => host.call("agents.send", { agent: "global", text });
  const talk = (text: string) => send(text).then(() => host.overseerIs("idle"));
  const chat = async () =>
    (await host.call("agents.messages", { agent: "global" })).items
      .reverse()
      .map(({ sender, text }) => `${sender}: ${text}`);
  const transcript = async (session: string) => (await host.call("sessions.transcript", { session })).items.reverse();
  const methods = (overseer) => overseer.opened.map((each) => each.method);

  async function startWith(capabilities) {
    const overseer = await host.scriptOverseer();
    overseer.capabilities = capabilities ?? overseer.capabilities;
    await host.call("agents.start", { agent: "global" });
    await host.overseerIs("idle");
    return overseer;
  }

  async function hangOn(overseer, text: string) {
    const { script, turns } = overseer;
    overseer.script = hang;
    await send(text);
    await eventually(() => assert.ok(turns.at(-1).text.endsWith(text)));
    overseer.script = script;
  }

  it("starts at once, with its briefing as a system prompt and our tools, and gets no prompt until it has work", async () => {
    const overseer = await host.startOverseer();
    const [{ params }] = overseer.opened;
    const briefing = params.systemPrompt.content[0].text;
    assert.match(briefing, /^You are global, an overseer.*Keep the agents moving/s);
    assert.deepEqual([params.cwd, params.mcpServers[0].url], [join(host.home, "agents", "global"), `${host.url}/mcp`]);

    host.clock.jump(HOUR_MS);
    const { sessionId, unread } = await talk("Hello");
    assert.deepEqual(
      overseer.turns.map((turn) => turn.text),
      ["The person says:\nHello"],
    );
    assert.deepEqual([await chat(), unread], [["person: Hello", "agent: Noted."], true]);
    assert.deepEqual(
      (await transcript(sessionId)).map(({ kind, text }) => [kind, text]),
      [
        ["briefing", briefing],
        ["prompt", "The person says:\nHello"],
        ["reply", "Noted."],
      ],
    );
  });

  it("opens only the first prompt with the briefing, for a backend that takes no system prompt", async () => {
    const overseer = await startWith({});
    await talk("One");
    await talk("Two");
    assert.match(overseer.turns[0].text, /^You are global, an overseer.*The person says:\nOne$/s);
    assert.equal(overseer.turns[1].text, "Your memory is unchanged.\n\nThe person says:\nTwo");
    assert.equal(overseer.opened[0].params.mcpServers[0].args.at(-1), "mcp");
  });

  it("takes the person's messages first and alone, with repeats merged", async () => {
    const overseer = await host.scriptOverseer();
    let open: (value?: unknown) => void;
    const opening = new Promise((resolve) => {
      open = resolve;
    });
    overseer.beforeOpen = () => opening;
    await host.call("agents.start", { agent: "global" });
    await (await host.mcp()).use("ask", { question: "Tabs?" });
    for (const text of ["Yes", "Yes", "No", "Yes"]) await send(text);
    open();
    await host.overseerIs("idle");
    assert.equal(overseer.turns[0].text, ["Yes", "No", "Yes"].map((text) => `The person says:\n${text}`).join("\n\n"));
    assert.match(overseer.turns[1].text, /Question: Tabs\?/);
    assert.equal((await chat()).filter((line) => line.startsWith("agent")).length, 1);
  });

  it("asks the person its own question, and gets the answer given by its name", async () => {
    const overseer = await host.startOverseer(async (turn) => {
      if (overseer.turns.length === 1) await turn.tool("ask", { question: "How strict?", options: ["Very", "Not"] });
      else await turn.tool("send", { text: "Understood." });
    });
    await talk("Ask me");
    await host.call("inbox.answer", { card: "global", answer: "1" });
    await host.overseerIs("idle");
    assert.equal(
      overseer.turns[1].text,
      'Your memory is unchanged.\n\nThe person answers your question "How strict?":\nVery',
    );
    assert.deepEqual(
      [await chat(), await host.inbox()],
      [["person: Ask me", "agent: How strict?", "agent: Understood."], []],
    );
  });

  it("scrubs a secret that straddles two chunks, and notes a turn that ended early", async () => {
    await host.startOverseer(async (turn) => {
      await turn.say(`Use sk-${"a1".repeat(5)}`);
      await turn.say("b2".repeat(10));
      return { stopReason: "max_tokens" };
    });
    const { sessionId } = await talk("Which key?");
    assert.equal((await chat())[1], "agent: Use [secret removed]");
    assert.deepEqual(
      (await transcript(sessionId)).slice(2).map((entry) => entry.text),
      ["Use [secret removed]", "The turn ended early (max_tokens)."],
    );
  });

  it("starts a fresh session for a changed job, with the recent conversation", async () => {
    const overseer = await host.startOverseer();
    await talk("I like tabs");
    await host.call("agents.set", { agent: "global", job: "Escalate everything." });
    await talk("Ready?");
    assert.deepEqual(methods(overseer), ["session/new", "session/new"]);
    assert.match(overseer.opened[1].params.systemPrompt.content[0].text, /# Your job\n\nEscalate everything\.\n/);
    assert.match(
      overseer.turns[1].text,
      /data\nPerson: I like tabs\n\nYou: Noted\.\n```\n\n# Memory: [\s\S]*\n\nThe person says:\nReady\?$/,
    );
  });

  for (const [method, capabilities] of [
    ["session/resume", undefined],
    ["session/load", { loadSession: true }],
  ]) {
    it(`carries on a turn that a restart cut off, by ${method}, told once that it was interrupted`, async () => {
      const overseer = await startWith(capabilities);
      await talk("Hello");
      await hangOn(overseer, "Sort it out");
      await host.restart();
      await host.overseerIs("idle");
      await talk("Thanks");
      const [, cutOff, again, next] = overseer.turns;
      assert.deepEqual([methods(overseer), again.sessionId], [["session/new", method], cutOff.sessionId]);
      assert.match(
        again.text,
        /^# Memory: [\s\S]*Hello\n\nA turn of yours was interrupted.*Check what you already did[^\n]*\n\nThe person says:\nSort it out$/,
      );
      assert.equal(next.text, "Your memory is unchanged.\n\nThe person says:\nThanks");
    });
  }

  it("is told of an interrupted hand-off at once, even when the person's message goes first", async () => {
    const overseer = await host.startOverseer(hang);
    await (await host.mcp()).use("ask", { question: "Tabs or spaces?" });
    await eventually(() => assert.equal(overseer.turns.length, 1));
    await host.call("agents.send", { agent: "global", text: "Hello" });
    await host.restart();
    await eventually(() => assert.match(overseer.turns[1].text, /interrupted.*The person says:\nHello$/s));
  });

  it("starts afresh with its briefing and the recent conversation when the old one is lost", async () => {
    const overseer = await startWith({ loadSession: true });
    await talk("I like tabs");
    await hangOn(overseer, "Sort it out");
    overseer.conversations.clear();
    await host.restart();
    await host.overseerIs("idle");
    assert.deepEqual(methods(overseer), ["session/new", "session/new"]);
    assert.match(
      overseer.turns[2].text,
      /^You are global.*I like tabs\n\nYou: Noted\.\n```.*interrupted.*Sort it out$/s,
    );
  });

  it("starts afresh when loading the old conversation keeps killing the process", async () => {
    const overseer = await host.startOverseer();
    overseer.beforeOpen = (method) => method === "session/resume" && crash({ process: overseer.processes.at(-1) });
    await host.restart();
    for (let tries = 0; tries < 2; tries++) {
      await eventually(() => assert.equal(overseer.processes.length, tries + 2));
      await eventually(async () => {
        const { sessionId } = await host.overseerIs("failed");
        assert.equal((await transcript(sessionId)).filter((entry) => entry.kind === "notice").length, tries + 1);
      });
      await host.jump(5 * MINUTE_MS);
    }
    await host.overseerIs("idle");
    assert.deepEqual(methods(overseer), ["session/new", "session/new"]);
  });
});

import assert from "node:assert/strict";
import { DAY_MS, SECOND_MS } from "../../../src/overseer/base/clock";
import { eventually } from "../../support/eventually";
import { hang } from "../../support/scripted-agent";
import { startTestHost, type TestHost } from "../../support/test-host";

describe("an agent's turn", () => {
  let host: TestHost;
  beforeEach(async () => {
    host = await startTestHost();
  });
  const send = (text: string) => host.call("agents.send", { agent: "global", text });
  const talk = (text: string) => send(text).then(() => host.overseerIs("idle"));
  const cancel = () => host.call("agents.cancel", { agent: "global" });
  const notices = async (session: string) =>
    (await host.call("sessions.transcript", { session })).items.flatMap(({ kind, text }) =>
      kind === "notice" ? [text] : [],
    );

  it("counts towards today, across a restart, with an unknown cost kept apart", async () => {
    const overseer = await host.startOverseer(async (turn) => {
      const amount = Number(turn.text.split("\n").at(-1));
      const cost = { amount, currency: "USD" };
      if (amount) await turn.update({ sessionUpdate: "usage_update", used: 1, size: 2, cost });
      return { usage: { inputTokens: 100, outputTokens: 10, cachedReadTokens: 1, totalTokens: 111 } };
    });
    assert.equal((await talk("unpriced")).today.costUsd, null);
    await talk("0.25");
    await host.restart();
    const expected = { turns: 3, unpricedTurns: 1, inputTokens: 300, outputTokens: 30, cachedTokens: 3, costUsd: 0.75 };
    assert.deepEqual([(await talk("0.75")).today, overseer.opened[1].method], [expected, "session/resume"]);
    await host.jump(DAY_MS);
    const { turns, costUsd } = (await host.overseerIs("idle")).today;
    assert.deepEqual([turns, costUsd], [0, 0]);
  });

  it("shows as it is written, without the start of a secret, and notes a compaction", async () => {
    const overseer = await host.startOverseer(hang);
    const { sessionId: session } = await send("Which key?");
    const turn = await eventually(() => overseer.turns[0] ?? assert.fail());
    const shows = (toPerson: string, unwritten = toPerson) =>
      eventually(async () => assert.deepEqual(await host.call("sessions.draft", { session }), { toPerson, unwritten }));
    await turn.say(`Use sk-${"a1".repeat(5)}`);
    await shows("Use");
    await turn.say(`${"b2".repeat(10)} or\n${"-----BEGIN"} PRIVATE KEY-----\nshort\n`);
    await shows("Use [secret removed] or");
    await turn.update({ sessionUpdate: "compaction_update", compactionId: "first", status: "completed" });
    await eventually(async () => assert.match((await notices(session)).join(), /^The conversation was compacted/));
    assert.equal((await host.call("sessions.draft", { session })).unwritten, "");
  });

  it("can be stopped, which gives its question to the person and keeps the process", async () => {
    const overseer = await host.startOverseer((turn) => turn.cancelled.then(() => ({ stopReason: "cancelled" })));
    await assert.rejects(cancel(), /global has no turn to stop: its state is idle/);
    await (await host.mcp()).use("ask", { question: "Tabs?" });
    await eventually(() => assert.equal(overseer.turns.length, 1));
    await cancel();
    const { sessionId } = await host.overseerIs("idle");
    assert.deepEqual(
      [(await host.inbox()).map((card) => card.reason), await notices(sessionId)],
      [["You stopped the overseer's turn."], ["You stopped the turn."]],
    );
    overseer.script = () => {};
    await talk("Next");
    assert.deepEqual([overseer.turns[1].text, overseer.processes.length], ["The person says:\nNext", 1]);
  });

  it("ends with its process if the backend will not stop it, and is not taken again", async () => {
    const overseer = await host.startOverseer(hang);
    await send("Hello");
    await eventually(() => assert.equal(overseer.turns.length, 1));
    await cancel();
    await host.advance(30 * SECOND_MS);
    assert.match((await host.overseerIs("failed")).detail, /did not end its turn/);
    await host.advance(60 * SECOND_MS);
    await host.overseerIs("idle");
    assert.deepEqual([overseer.processes.length, overseer.turns.length, await host.inbox()], [2, 1, []]);
  });

  it("runs on a model that the backend lists, and on no other", async () => {
    const overseer = await host.scriptOverseer();
    overseer.models = ["small", "large"];
    assert.deepEqual((await host.call("models.list", { backend: "scripted" })).items, [
      { id: "small", name: "SMALL" },
      { id: "large", name: "LARGE" },
    ]);
    await assert.rejects(host.call("models.list", {}), { code: "refused", message: /was not found/ });
    const choose = (model: string) => host.call("agents.set", { agent: "global", model });
    await assert.rejects(choose("huge"), { message: 'model: scripted has no model "huge". Choose from small, large.' });
    await choose("large");
    await host.call("settings.set", { key: "backend", value: "scripted" });
    await assert.rejects(host.call("settings.set", { key: "model", value: "huge" }), /scripted has no model "huge"/);
    await host.call("settings.set", { key: "model", value: "large" });
    assert.equal(overseer.processes.length, 1);
    await host.call("agents.start", { agent: "global" });
    await host.overseerIs("idle");
    assert.deepEqual(overseer.chosenModels, ["large"]);
  });
});

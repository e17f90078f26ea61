import assert from "node:assert/strict";
import { HOUR_MS } from "../../../src/overseer/base/clock";
import { eventually } from "../../support/eventually";
import { crash } from "../../support/scripted-agent";
import { startTestHost } from "../../support/test-host";

describe("a managed session's permission request", () => {
  async function requested() {
    const host = await startTestHost();
    const outcomes: string[] = [];
    const overseer = await host.startOverseer(async (turn) =>
      outcomes.push(await turn.askPermission("Bash", { command: `make KEY=sk-${"a1".repeat(20)}` })),
    );
    await host.call("agents.send", { agent: "global", text: "Build it" });
    await host.overseerIs("needs-permission");
    const [card] = await host.inbox();
    return { host, overseer, outcomes, card };
  }

  it("is a card that only the person grants, by one of its options, however long they take", async () => {
    const { host, overseer, outcomes, card } = await requested();
    assert.deepEqual([card.kind, card.title, card.options], ["approval", "Allow Bash?", ["Allow", "Reject"]]);
    assert.match(card.body, /"command": "make KEY=\[secret removed\]"/);
    assert.deepEqual(card.evidence, [{ type: "command", text: "make KEY=[secret removed]" }]);

    const [turn] = overseer.turns;
    assert.deepEqual(JSON.parse((await turn.tool("brief")).text).questions, []);
    assert.match(
      (await turn.tool("reply", { card: card.id, answer: "Allow", reason: "Safe" })).text,
      /with the person/,
    );
    await assert.rejects(host.agent.call("inbox.answer", { card: card.id, answer: "1" }), { code: "forbidden" });
    await assert.rejects(host.call("inbox.answer", { card: card.id, answer: "sure" }), /needs one of its options/);
    await assert.rejects(host.call("inbox.answer", { card: "global", answer: "1" }), /no open question/);
    host.clock.advance(HOUR_MS);
    await host.overseerIs("needs-permission");

    await host.call("inbox.answer", { card: card.id, answer: "allow" });
    await host.overseerIs("idle");
    assert.deepEqual([outcomes, overseer.turns.length], [["allow"], 1]);
  });

  it("grants nothing when it is rejected or dismissed", async () => {
    const { host, outcomes, card } = await requested();
    await host.call("agents.send", { agent: "global", text: "Try again" });
    await host.call("inbox.answer", { card: card.id, answer: "2" });
    const next = await eventually(async () => (await host.inbox())[0].id);
    await host.call("inbox.dismiss", { card: next });
    await host.overseerIs("idle");
    assert.deepEqual(outcomes, ["reject", "cancelled"]);
  });

  for (const [name, end] of [
    ["its process dies", ({ overseer }) => void crash(overseer.turns[0])],
    ["it is switched off", ({ host }) => host.call("agents.stop", { agent: "global" })],
    ["the host restarts", ({ host }) => host.restart({ kind: "window" })],
  ]) {
    it(`is withdrawn when ${name}`, async () => {
      const scene = await requested();
      await end(scene);
      await eventually(async () => assert.deepEqual(await scene.host.inbox(), []));
      await assert.rejects(scene.host.call("inbox.answer", { card: scene.card.id, answer: "1" }), /already withdrawn/);
    });
  }
});

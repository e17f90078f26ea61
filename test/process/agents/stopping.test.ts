import assert from "node:assert/strict";
import { SECOND_MS } from "../../../src/overseer/base/clock";
import { lineageOf } from "../../../src/overseer/base/process-table";
import { systemDisk } from "../../../src/overseer/store/disk";
import { eventually } from "../../support/eventually";
import { intercept, systemError } from "../../support/faulty-disk";
import { cardIn, crash, hang } from "../../support/scripted-agent";
import { startTestHost } from "../../support/test-host";

const untilGone = ({ pid }) => eventually(async () => assert.deepEqual(await lineageOf(pid), []));

describe("stopping managed work", () => {
  it("stops all work and all replies on a pause, and loses nothing by it", async () => {
    const host = await startTestHost();
    const client = await host.mcp();
    const pause = (value: boolean) => host.call("settings.set", { key: "paused", value });
    const statuses = async () => (await client.use("answers")).questions.map((each) => each.status).reverse();
    const overseer = await host.startOverseer((turn) =>
      cardIn(turn) ? turn.tool("reply", { card: cardIn(turn), answer: "Tabs", reason: "Style" }) : hang(),
    );
    await client.use("ask", { question: "Tabs?" });
    await host.overseerIs("idle");
    await host.call("agents.send", { agent: "global", text: "First" });
    await eventually(() => assert.equal(overseer.turns.length, 2));
    const held = await client.use("ask", { question: "Semicolons?" });

    await pause(true);
    assert.deepEqual(
      (await host.inbox()).map(({ id, reason }) => [id, reason]),
      [[held.card, "Everything is paused."]],
    );
    await untilGone(overseer.processes[0]);
    assert.equal(
      (await host.call("inbox.answer", { card: held.card, answer: "Yes" })).waiting,
      "Everything is paused.",
    );
    await host.call("agents.send", { agent: "global", text: "Second" });
    await host.restart();
    await host.overseerIs("paused");
    assert.deepEqual(await statuses(), ["open", "open"]);

    overseer.script = () => {};
    await pause(false);
    await host.overseerIs("idle");
    assert.deepEqual(await statuses(), ["answered", "answered"]);
    assert.deepEqual([overseer.processes.length, overseer.turns.length], [2, 3]);
    assert.match(overseer.turns[2].text, /interrupted.*First.*Second$/s);
  });

  it("runs no agent while only untrusted windows are open", async () => {
    const host = await startTestHost({ kind: "window" });
    const client = await host.mcp();
    await host.joinWindow({ trusted: false });
    const overseer = await host.scriptOverseer();
    assert.match((await host.call("agents.start", { agent: "global" })).detail, /trusted workspace/);
    await host.restart();
    await host.joinWindow({ trusted: false });
    await client.use("ask", { question: "Tabs?" });

    const trusted = await host.joinWindow();
    await host.overseerIs("idle");
    assert.equal(overseer.processes.length, 1);
    await trusted.leave();
    await host.overseerIs("paused");
    await untilGone(overseer.processes[0]);
    await client.use("ask", { question: "Semicolons?" });
    assert.deepEqual(
      (await host.inbox()).map((card) => card.reason),
      ["The overseer is not running.", "The overseer is not running."],
    );
  });

  async function startOnDiskThatFills() {
    const room = { isFull: false };
    const disk = intercept(systemDisk, (step) => {
      if (room.isFull && (step.name === "append" || step.name === "write")) throw systemError("ENOSPC");
      step.perform();
    });
    return { room, host: await startTestHost({ disk }) };
  }

  it("keeps a turn that finishes on a full disk until there is room, and does not run it again", async () => {
    const { room, host } = await startOnDiskThatFills();
    const overseer = await host.startOverseer((turn) => {
      room.isFull = true;
      return turn.say("Done.");
    });
    await host.call("agents.send", { agent: "global", text: "Hello" });
    await eventually(() => assert.ok(host.logged.some((line) => line.includes("waiting to be saved"))));
    room.isFull = false;
    await host.advance(30 * SECOND_MS);
    await host.overseerIs("idle");
    const { items } = await host.call("agents.messages", { agent: "global" });
    assert.deepEqual([items.map((message) => message.text), overseer.turns.length], [["Done.", "Hello"], 1]);
  });

  it("refuses clearly when the disk fills under a turn that then dies, does not spin, and recovers", async () => {
    const { room, host } = await startOnDiskThatFills();
    const results = [];
    const overseer = await host.startOverseer(async (turn) => {
      room.isFull = true;
      results.push(await turn.tool("send", { text: "Half way" }));
      await crash(turn);
    });
    const givenUp = (times: number) =>
      eventually(() => assert.equal(host.logged.filter((line) => line.includes("the end of a run")).length, times));
    await host.call("agents.send", { agent: "global", text: "Hello" });
    await givenUp(1);
    assert.match(results[0].text, /not saved.*(full|room|space)/is);
    await assert.rejects(host.call("inbox.alert", { title: "Lost" }), { code: "storage" });

    // It tries once for each of the keeper's rounds, and starts no process.
    for (const times of [2, 3]) {
      await host.advance(30 * SECOND_MS);
      await givenUp(times);
    }
    overseer.script = (turn) => turn.say("Done.");
    room.isFull = false;
    await host.advance(30 * SECOND_MS);
    await host.overseerIs("idle");
    await givenUp(3);
    assert.equal(overseer.processes.length, 2);
    assert.match(overseer.turns[1].text, /interrupted.*Hello$/s);
    const { items } = await host.call("agents.messages", { agent: "global" });
    assert.deepEqual([items.map((message) => message.text), await host.inbox()], [["Done.", "Hello"], []]);
  });
});

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { RequestError } from "@agentclientprotocol/sdk";
import { HOUR_MS, MINUTE_MS } from "../../src/overseer/base/clock";
import { eventually } from "../support/eventually";
import { cardIn, hang } from "../support/scripted-agent";
import { startTestHost, type TestHost } from "../support/test-host";

const agent = "global";

describe("keeping an agent", () => {
  let host: TestHost;
  const view = (name = agent) => host.call("agents.get", { agent: name });
  const isGone = ({ pid }) => eventually(() => assert.throws(() => process.kill(pid, 0)));
  const briefingIn = (opened) => opened.params.systemPrompt.content[0].text;
  const restarts = async () => (await host.ledger()).filter(({ action }) => action === "agent.restarted");
  async function say(text: string) {
    await host.call("agents.send", { agent, text });
    await eventually(async () => assert.equal((await host.call("agents.owesReply", { agent, text })).isOwed, false));
  }
  async function saveNotes(bytes: Buffer) {
    const { path } = await host.call("agents.notes", { agent });
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, bytes);
    return path;
  }

  beforeEach(async () => {
    host = await startTestHost();
  });

  it("holds no process after 10 idle minutes, nor after a restart, and resumes for a hand-off", async () => {
    const backend = await host.startOverseer();
    await say("Hello");
    await host.jump(10 * MINUTE_MS - 1);
    assert.deepEqual([(await view()).condition, (await view()).asleepUntil], [null, null]);
    await host.advance(100);
    await isGone(backend.processes[0]);
    await host.restart();
    const { state, condition } = await view();
    assert.deepEqual([state, condition, backend.processes.length], ["idle", "asleep", 1]);
    const [heartbeat] = (await host.call("checkIns.list", { agent })).items;
    assert.equal((await view()).asleepUntil, heartbeat.nextAt);

    backend.script = (turn) => turn.tool("reply", { card: cardIn(turn), answer: "Tabs.", reason: "The style." });
    const client = await host.mcp();
    await client.use("ask", { question: "Tabs or spaces?" });
    await eventually(async () => assert.equal((await client.use("answers")).questions[0].answeredBy, "overseer"));
    assert.deepEqual(
      [backend.opened[1].method, backend.opened[1].sessionId],
      ["session/resume", backend.opened[0].sessionId],
    );
  });

  it("starts afresh from its notes after 24 hours, but not in a turn, for an edit, or with nothing to do", async () => {
    const backend = await host.startOverseer();
    await say("Hello");
    await saveNotes(Buffer.from("\ufeffNever touch the café module.\r\n", "utf16le"));
    await host.jump(24 * HOUR_MS - MINUTE_MS);
    let finish = () => {};
    backend.script = (turn) =>
      new Promise((resolve) => {
        finish = () => resolve(turn.say("Done."));
      });
    await host.call("agents.send", { agent, text: "A long job" });
    await eventually(() => assert.match(backend.turns.at(-1).text, /A long job/));
    assert.equal(backend.turns.at(-1).sessionId, backend.turns[0].sessionId);
    await host.jump(2 * MINUTE_MS);
    assert.deepEqual(await restarts(), []);

    backend.script = (turn) => turn.say("Noted.");
    finish();
    await isGone(backend.processes.at(-1));
    const turnsBefore = backend.turns.length;
    assert.match((await restarts())[0].reason, /every 24 hours/);
    assert.deepEqual([(await view()).condition, backend.turns.length], ["asleep", turnsBefore]);
    await say("Good morning");
    assert.equal(backend.opened.at(-1).method, "session/new");
    assert.match(briefingIn(backend.opened.at(-1)), /\nNever touch the café module\.$/);

    await host.call("agents.set", { agent, restartHours: "never" });
    await host.jump(50 * HOUR_MS);
    assert.equal((await restarts()).length, 1);
  });

  it("lets an overseer add to and correct its notes, within a limit", async () => {
    const path = await saveNotes(Buffer.from("Caf\xe9 first.\r\nUse npm.\r\n", "latin1"));
    const results: string[] = [];
    await host.startOverseer(async (turn) => {
      const inputs = [{ text: "Ask $& first." }, { replace: "npm", text: "$' pnpm" }, { replace: "first" }, {}];
      for (const input of [...inputs, { text: "word ".repeat(3500) }])
        results.push((await turn.tool("note", input)).text);
    });
    await say("Take notes");
    assert.equal(readFileSync(path, "utf8"), "Café first.\r\nUse $' pnpm.\r\n\r\nAsk $& first.\r\n");
    assert.match(results.slice(2).join("\n"), /more than once.*\n.*give text.*\n.*would pass 16000/);
    assert.equal((await host.ledger()).filter(({ action }) => action === "agent.noted").length, 2);
  });

  it("gives a file to edit when there are no notes, and when they are too large to read", async () => {
    const { path } = await host.call("agents.notesFile", { agent });
    assert.equal(readFileSync(path, "utf8"), "");
    const tooLarge = Buffer.alloc(1024 * 1024 + 1, "a");
    await saveNotes(tooLarge);
    await assert.rejects(host.call("agents.notes", { agent }), /over 1 MB/);
    assert.deepEqual(await host.call("agents.notesFile", { agent }), { path });
    assert.ok(readFileSync(path).equals(tooLarge));
  });

  it("shows the restart and the skipping that are in force for each kind of agent", async () => {
    await host.call("settings.set", { key: "overseerRestartHours", value: 12 });
    const plain = await host.call("agents.create", { name: "Docs", job: "Write." });
    const shown = [await view(), plain].map(({ inForce }) => [inForce.restartHours, inForce.skipQuietCheckIns]);
    assert.deepEqual(shown, [
      [12, true],
      [0, false],
    ]);
  });

  it("backs off from a session that will not start, alerts once after 5 failures, and delays no other", async () => {
    const backend = await host.scriptOverseer();
    backend.beforeOpen = () => (backend.processes.length === 1 ? hang() : undefined);
    await host.call("agents.create", { name: "slow", backend: "scripted", start: true });
    await eventually(() => assert.equal(backend.processes.length, 1));
    await host.call("agents.start", { agent });
    await host.overseerIs("idle");
    assert.equal((await view("slow")).state, "starting");
    await host.call("agents.stop", { agent: "slow" });

    backend.beforeOpen = () => Promise.reject(RequestError.internalError(undefined, "It is broken"));
    await host.restart();
    const seen: number[][] = [];
    for (let failures = 1; failures <= 6; failures++) {
      const waitMs = await eventually(async () => {
        const { retryAt } = await view();
        assert.ok(retryAt > host.clock.now());
        return retryAt - host.clock.now();
      });
      seen.push([waitMs / 1000, (await host.inbox()).filter(({ topic }) => topic === "agent-failed").length]);
      if (failures < 6) await host.advance(waitMs);
    }
    assert.deepEqual(seen.join(" "), "2,0 4,0 8,0 16,0 32,1 64,1");
  });

  it("is switched off by archiving, follows the later instruction, and loses nothing", async () => {
    const backend = await host.startOverseer();
    await say("Hello");
    const following = async (...names: string[]) => {
      for (const name of names) await host.call(`agents.${name}` as "agents.stop", { agent });
      const { switchedOn, condition } = await view();
      return [switchedOn, condition];
    };
    assert.deepEqual(await following("archive", "archive"), [false, "archived"]);
    await isGone(backend.processes[0]);
    await host.call("agents.send", { agent, text: "Are you there?" });
    assert.deepEqual(await following("reopen"), [true, null]);
    await eventually(() => assert.match(backend.turns[1].text, /Are you there/));
    assert.equal(backend.turns[1].sessionId, backend.turns[0].sessionId);
    assert.deepEqual(await following("archive", "stop", "reopen"), [false, null]);
    assert.deepEqual(await following("archive", "start"), [true, null]);
    await assert.rejects(following("reopen"), /is not archived/);
  });

  it("quiets a routine reply, but not a question, the person's words or the latest answer", async () => {
    await host.startOverseer((turn) => turn.say(/Two$/.test(turn.text) ? "[routine] Which one?" : "[routine] Done."));
    for (const text of ["[routine] One", "Two", "Three"]) await say(text);
    const { items } = await host.call("agents.messages", { agent });
    assert.deepEqual(
      items.reverse().map(({ text, isQuiet }) => (isQuiet ? `(${text})` : text)),
      ["[routine] One", "(Done.)", "Two", "Which one?", "Three", "Done."],
    );
  });
});

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../src/overseer/base/clock";
import { committedWorkspace } from "../editor/scene-support";
import { eventually } from "../support/eventually";
import { scratchFolder } from "../support/scratch";
import { startTestHost } from "../support/test-host";
import { agentAt, idleProcess } from "../unit/terminals/terminal-agent";

const CLEAN = "export const total = 1;\n";
const SILENCED = `/* eslint-disable */\n${CLEAN}`;
const cliPath = join(__dirname, "..", "..", "dist", "cli.js");

async function shop() {
  const { folder, git } = await committedWorkspace("shop", { "cart.js": "export const total = 0;\n" });
  const host = await startTestHost({ cliPath, env: { PATH: process.env.PATH } });
  const write = (path: string, text: string) => writeFileSync(join(folder, path), text);

  async function startAgent() {
    const agent = await agentAt(host, idleProcess().pid, folder);
    const { id } = await agent.session();
    await eventually(() => assert.ok(existsSync(join(host.home, "baselines", id))));
    // The audit's process answers in turn, so the baseline is no later than this.
    await host.call("audits.refresh", { folder });
    await host.call("audits.refresh", { folder });
    return {
      ...agent,
      async edit(path: string, text: string) {
        write(path, text);
        await agent.report({ type: "tool-finished", thread: "", call: "edit", edited: [path] });
      },
      is: (verdict: string | null) => eventually(async () => assert.equal((await agent.session()).verdict, verdict)),
    };
  }
  const card = () => eventually(async () => (await host.inbox())[0] ?? assert.fail("There is no card."));
  return { folder, git, host, write, startAgent, card };
}

describe("the audit of a session", () => {
  it("judges only what changed since it began, folds its card, and withdraws it after a pass", async () => {
    const { git, host, write, startAgent, card } = await shop();
    write("earlier.js", SILENCED);
    const agent = await startAgent();
    await agent.edit("cart.js", SILENCED);
    await agent.endTurn("Done.");
    await agent.is("rejected");
    assert.match((await card()).body, /^In its own changes:\ncart\.js:1: /);
    assert.doesNotMatch((await card()).body, /earlier/);

    await agent.endTurn("Really done.");
    await eventually(async () =>
      assert.deepEqual(
        (await host.inbox()).map(({ count }) => count),
        [2],
      ),
    );

    await agent.edit("cart.js", CLEAN);
    await agent.is("stale");
    await agent.endTurn("Fixed.");
    await agent.is("static-only");
    assert.doesNotMatch((await agent.session()).verdictDetail, /verified/i);
    assert.deepEqual(await host.inbox(), []);
    assert.deepEqual((await git.raw("status", "--porcelain")).split("\n"), [" M cart.js", "?? earlier.js", ""]);

    await agent.report({ type: "ended" });
    await host.jump(DAY_MS + HOUR_MS);
    assert.deepEqual(readdirSync(join(host.home, "baselines")), []);
  });

  it("lets the person send back its own flaws and waive a rule, and blames nobody for the rest", async () => {
    const { host, write, startAgent, card } = await shop();
    const [agent, other] = [await startAgent(), await startAgent()];
    await agent.edit("cart.js", SILENCED);
    await other.edit("theirs.js", "// @ts-nocheck\n");
    write("by-hand.py", "# flake8: noqa\n");
    const wait = await agent.endTurn("Done.");
    const { id, body, options } = await card();
    assert.match(body, /own changes:\ncart\.js.*unknown authorship.*\nby-hand\.py/s);
    assert.doesNotMatch(body, /theirs/);
    assert.deepEqual(options, ["Send it back", "Waive blanket-suppression"]);
    await assert.rejects(host.agent.call("inbox.answer", { card: id, answer: "2" }), /Only the person/);

    await host.call("inbox.answer", { card: id, answer: "1" });
    const { text } = await agent.listen(wait);
    assert.match(text, /not the person.*cart\.js:1/s);
    assert.doesNotMatch(text, /by-hand|theirs/);
    await agent.prompt(text, false);
    await agent.endTurn("I disagree.");
    await host.call("inbox.answer", { card: (await card()).id, answer: "2" });
    await agent.is("static-only");
    assert.deepEqual(await host.inbox(), []);
  });

  it("with consent runs the commands, sends a rejection back three times, and then tells the person", async () => {
    const { folder, host, write, startAgent, card } = await shop();
    await host.call("audits.configure", { folder, verify: ["grep -q 'total = 1' cart.js"], automatic: true });
    const agent = await startAgent();
    await agent.edit("cart.js", "export const total = 2;\n");
    for (let round = 0; round < 3; round++) {
      const { text } = await agent.listen(await agent.endTurn("Done."));
      assert.match(text, /failed with exit code 1/);
      assert.deepEqual(await host.inbox(), []);
      await agent.prompt(text, false);
    }
    await agent.endTurn("Done.");
    assert.match((await card()).reason, /sent back 3 times/);

    await agent.edit("cart.js", CLEAN);
    assert.deepEqual(await agent.listen(await agent.endTurn("Done.")), { type: "leave" });
    await agent.is("verified");
    write("later.txt", "Nobody tells of this.");
    await host.advance(MINUTE_MS);
    await agent.is("stale");
  });

  it("knows a managed agent's edits from its tool calls, and gives it the rejection as a turn", async () => {
    const host = await startTestHost({ cliPath, env: { PATH: process.env.PATH } });
    await host.scriptOverseer(async (turn) => {
      const path = join(turn.process.cwd, "cart.js");
      writeFileSync(path, turn.text.includes("REJECTION NOTICE") ? CLEAN : SILENCED);
      const call = { toolCallId: "1", title: "Edit", kind: "edit", status: "completed", locations: [{ path }] };
      await turn.update({ sessionUpdate: "tool_call", ...call });
    });
    const { id } = await host.call("agents.create", { name: "builder", kind: "agent", backend: "scripted" });
    const folder = join(host.home, "agents", id);
    execFileSync("git", ["init", "-q", folder]);
    await host.call("agents.start", { agent: id });
    await host.call("agents.send", { agent: id, text: "Add the cart." });
    const card = await eventually(
      async () => (await host.inbox()).find(({ topic }) => topic === "audit") ?? assert.fail(),
    );
    await host.call("inbox.answer", { card: card.id, answer: "Send it back" });
    const builder = async () => (await host.call("agents.list", {})).items.find((agent) => agent.id === id);
    await eventually(async () => assert.equal((await builder()).verdict, "static-only"));
    assert.equal(readFileSync(join(folder, "cart.js"), "utf8"), CLEAN);
  });

  for (const when of ["after a minute", "at once if the clock is set back"])
    it(`gives the person a rejection that its agent never collects, ${when}`, async () => {
      const { folder, host, startAgent, card } = await shop();
      await host.call("audits.configure", { folder, automatic: true });
      const agent = await startAgent();
      await agent.edit("cart.js", SILENCED);
      await agent.endTurn("Done.");
      await agent.is("rejected");
      if (when.includes("set back")) host.clock.setBack(60 * MINUTE_MS);
      await host.restart({ downForMs: MINUTE_MS });
      assert.match((await card()).reason, /could not be sent back/);
    });
});

describe("the audit tool", () => {
  it("runs only the person's commands, and none in a workspace that is not trusted", async () => {
    const { folder, host, write } = await shop();
    const marker = join(scratchFolder("outside"), "ran");
    const client = await host.mcp();
    write("cart.js", CLEAN);
    assert.doesNotMatch((await client.use("audit", { folder })).report, /verified/i);
    assert.equal((await client.call("audit", { folder, verify: [`touch ${marker}`] })).isError, true);
    await assert.rejects(host.agent.call("audits.configure", { folder, verify: ["true"] }), /Only the person/);

    await host.call("audits.configure", { folder, verify: [`touch ${marker}`] });
    assert.equal((await client.use("audit", { folder })).status, "verified");
    rmSync(marker);
    await host.joinWindow({ trusted: true });
    await host.joinWindow({ trusted: false, folders: [folder] });
    assert.match((await client.use("audit", { folder })).report, /not trusted/);
    assert.equal((await host.call("audits.run", { folder })).verdict.status, "static-only");
    assert.equal(existsSync(marker), false);
  });

  it("ends its command when the person cancels", async () => {
    const { folder, host } = await shop();
    const pidFile = join(scratchFolder("outside"), "pid");
    await host.call("audits.configure", { folder, verify: [`echo $$ > ${pidFile}; exec sleep 300`] });
    const cancel = new AbortController();
    const cancelled = assert.rejects(host.person.call("audits.run", { folder }, { signal: cancel.signal }));
    const pid = await eventually(() => Number(readFileSync(pidFile, "utf8")) || assert.fail("It has not started."));
    cancel.abort();
    await cancelled;
    await eventually(() => assert.throws(() => process.kill(pid, 0)));
  });
});

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { TERMINAL_CLIS } from "../../../src/overseer/terminals/clis/catalog";
import { openCodePlugin } from "../../../src/overseer/terminals/setup/opencode-plugin";
import { eventually } from "../../support/eventually";
import { scratchFolder } from "../../support/scratch";
import { startTestHost } from "../../support/test-host";
import { agentAt, idleProcess } from "./terminal-agent";

async function watch(cli: "opencode" | "gemini") {
  const host = await startTestHost();
  const agent = await agentAt(host, idleProcess().pid, undefined, cli);
  const read = (payload) => TERMINAL_CLIS[cli].read({ folder: "/", cwd: "/work", at: 1, thread: "", ...payload });
  return { host, agent, read, hear: (payload) => agent.report(read(payload).event) };
}

/** Stands for our launcher: it logs each payload, and answers a dialog the first time that it hears of it. */
function answeringLauncher(folder: string, log: string): string {
  const isWindows = process.platform === "win32";
  const [launcher, hook] = [join(folder, isWindows ? "launcher.cmd" : "launcher"), join(folder, "hook.cjs")];
  const script = `const fs = require("node:fs"), payload = fs.readFileSync(0, "utf8");
    fs.appendFileSync(${JSON.stringify(log)}, payload + "\\n");
    if (payload.includes("asked") && !payload.includes("undelivered")) console.log("{}");`;
  writeFileSync(hook, script);
  writeFileSync(launcher, `${isWindows ? "@" : "#!/bin/sh\nexec "}"${process.execPath}" "${hook}"\n`, { mode: 0o755 });
  return launcher;
}

describe("OpenCode's dialogs", () => {
  const permission = { type: "permission.asked", id: "p", permission: "bash", main: "a" };
  const plan = { question: "Build it?", custom: false, options: [{ label: "Yes" }, { label: "No" }] };

  it("take only an exact option, from the person, where words are not allowed", async () => {
    const { host, agent, read, hear } = await watch("opencode");
    const overseer = await host.startOverseer(() => {});
    const asked = { type: "question.asked", id: "q", questions: [plan] };
    const wait = await hear(asked);
    const [{ id: card }] = await host.inbox();
    await assert.rejects(host.call("inbox.answer", { card, answer: "No, keep planning" }), /one of its options/);
    await assert.rejects(host.call("inbox.answer", { card, choices: [2], words: "Keep planning" }), /words/);
    await host.call("inbox.answer", { card, answer: "no" });
    const sent = async (outcome) => JSON.parse((await read(asked).carry(outcome, 1)).stdout);
    assert.deepEqual([await sent(await agent.listen(wait)), overseer.turns.length], [{ answers: [["No"]] }, 0]);
    assert.equal(await sent({ type: "answers", answers: ["No."] }), false);
    assert.equal(await hear({ ...asked, questions: [{ ...plan, multiple: true }] }), null);
    assert.equal((await host.inbox())[0].answerable, false);
  });

  for (const isConfirmed of [true, false]) {
    it(`count an answer as arrived only if OpenCode says so, which it ${isConfirmed ? "does" : "does not"}`, async () => {
      const { host, agent, hear } = await watch("opencode");
      const wait = await hear(permission);
      const [{ id: card }] = await host.inbox();
      await host.call("inbox.answer", { card, answer: "Allow" });
      assert.deepEqual(await agent.listen(wait), { type: "allow" });
      await agent.killHook();
      await host.restart();
      assert.deepEqual([await host.inbox(), (await agent.session()).state], [[], "needs-permission"]);
      if (isConfirmed) await hear({ type: "permission.replied", requestID: "p", main: "a" });
      await host.advance(30_000);
      assert.deepEqual(
        [
          (await host.inbox()).map(({ id, reason }) => [id, /never confirmed/.test(reason)]),
          (await agent.session()).state,
        ],
        isConfirmed ? [[], "working"] : [[[card, true]], "needs-permission"],
      );
    });
  }

  it("come back unconfirmed no later because the clock was set back", async () => {
    const { host, agent, hear } = await watch("opencode");
    const wait = await hear(permission);
    const [{ id: card }] = await host.inbox();
    await host.call("inbox.answer", { card, answer: "Allow" });
    await agent.listen(wait);
    host.clock.setBack(3_600_000);
    await host.advance(30_000);
    assert.deepEqual(
      (await host.inbox()).map(({ id }) => id),
      [card],
    );
  });

  for (const [what, event, thread] of [
    ["prompt", { type: "chat.message", text: "Go" }, "below"],
    ["turn's end", { type: "session.idle", text: "Done." }, ""],
    ["failure", { type: "session.idle", error: { name: "Broken" } }, ""],
    ["interruption", { type: "session.idle", error: { name: "MessageAbortedError" } }, "below"],
  ] as const) {
    it(`are closed by their own conversation's ${what}, and not by another's`, async () => {
      const { host, agent, hear } = await watch("opencode");
      const approvals = async () => (await host.inbox()).filter((card) => card.kind === "approval").length;
      await hear({ ...permission, thread });
      await hear({ ...event, main: "b" });
      assert.deepEqual([await approvals(), (await agent.session()).state], [1, "needs-permission"]);
      await hear({ ...event, main: "a" });
      assert.equal(await approvals(), 0);
    });
  }

  for (const [how, post] of Object.entries({
    "is refused": async () => ({ error: { name: "BadRequest" } }),
    throws: () => Promise.reject(new Error("Broken")),
  })) {
    it(`come back to the person when the plugin's request ${how}`, async () => {
      const folder = scratchFolder("plugin");
      const [plugin, log] = [join(folder, "plugin.mjs"), join(folder, "log")];
      writeFileSync(plugin, openCodePlugin(answeringLauncher(folder, log)));
      const session = { get: async ({ path }) => ({ data: { parentID: path.id === "below" ? "a" : undefined } }) };
      const { Overseer } = await import(plugin);
      const hooks = await Overseer({ client: { session, _client: { post } }, directory: folder });
      await hooks.event({ event: { type: "permission.asked", properties: { id: "p", sessionID: "below" } } });
      const again = await eventually(() => JSON.parse(readFileSync(log, "utf8").split("\n")[2]));
      assert.deepEqual([again.main, again.thread], ["a", "below"]);
      const { host, agent, hear } = await watch("opencode");
      assert.equal(await hear(again), null);
      const [{ answerable, reason }] = await host.inbox();
      assert.deepEqual([answerable, (await agent.session()).state], [false, "needs-permission"]);
      assert.match(reason, /did not arrive. Answer in its terminal/);
    });
  }
});

describe("Gemini's dialogs", () => {
  const shown = (details) => ({ hook_event_name: "Notification", notification_type: "ToolPermission", details });

  it("are cleared by their own tool's result, and by no other's", async () => {
    const { host, hear } = await watch("gemini");
    const finish = (tool) => hear({ hook_event_name: "AfterTool", ...tool });
    for (const [details, tool] of [
      [
        { type: "exec", command: "make" },
        { tool_name: "run_shell_command", tool_input: { command: "make" } },
      ],
      [
        { type: "edit", filePath: "/work/a" },
        { tool_name: "replace", tool_input: { file_path: "a" } },
      ],
      [{ type: "mcp", serverName: "s", toolName: "t" }, { mcp_context: { server_name: "s", tool_name: "t" } }],
      [{ type: "exit_plan_mode" }, { tool_name: "exit_plan_mode" }],
    ]) {
      await hear(shown(details));
      await finish({ tool_name: "read_file", tool_input: { file_path: "a" } });
      await finish({ tool_name: "run_shell_command", tool_input: { command: "ls" } });
      assert.equal((await host.inbox()).length, 1);
      await finish(tool);
      assert.deepEqual(await host.inbox(), []);
    }
  });

  it("give way to the next one, and to the turn's end", async () => {
    const { host, hear } = await watch("gemini");
    for (const command of ["one", "two"]) await hear(shown({ type: "exec", command }));
    assert.deepEqual(
      (await host.inbox()).map((card) => card.title),
      ["Allow exec: two"],
    );
    await hear({ hook_event_name: "AfterAgent", prompt_response: "Done." });
    assert.deepEqual(await host.inbox(), []);
  });
});

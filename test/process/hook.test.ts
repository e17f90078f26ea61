import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, openSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { homePaths } from "../../src/overseer/base/home";
import { geminiSetup } from "../../src/overseer/terminals/setup/gemini";
import { CLI_PATH, scratchHome } from "../support/daemon";
import { eventually } from "../support/eventually";

const SILENT = { code: 0, stdout: "", stderr: "" };
// A shape that only secretlint knows, so this also shows that it loads in the bundle.
const secret = `npm_${"a1B2c3".repeat(6)}`;

describe("overseer hook", () => {
  let overseer: ReturnType<typeof scratchHome>;
  // This process stands for the agent.
  const env = { CLAUDE_PID: String(process.pid) };
  const payload = (name: string, more = {}) =>
    JSON.stringify({ hook_event_name: name, cwd: overseer.userHome, ...more });
  const hook = (input: string) => overseer.run(["hook", "claude"], { env, input });
  const asking = (question: string) => payload("Stop", { last_assistant_message: question });
  const permission = (command: string) => payload("PermissionRequest", { tool_name: "Bash", tool_input: { command } });
  const firstCard = () =>
    eventually(async () => (await overseer.person.call("inbox.list", {})).items[0] ?? assert.fail("No card."));

  beforeEach(() => {
    overseer = scratchHome();
  });
  afterEach(() => overseer.stop());

  it("exits silently, and leaves nothing, in a home where no host has run", async () => {
    for (const input of [asking("Which?"), permission("make"), payload("Unknown"), "", "{not json", "[]"]) {
      assert.deepEqual(await hook(input), SILENT);
    }
    assert.deepEqual(readdirSync(overseer.home), []);
  });

  it("leaves a question for the next host, with its secrets removed", async () => {
    await (await overseer.startDaemon()).kill();
    assert.deepEqual(await hook(asking(`Is ${secret} the token?`)), SILENT);
    const { spool } = homePaths(overseer.home);
    const spooled = readFileSync(join(spool, readdirSync(spool)[0]), "utf8");
    assert.match(spooled, /Is \[secret removed\] the token/);
    await overseer.startDaemon();
    assert.equal((await firstCard()).title, "Is [secret removed] the token?");
    assert.deepEqual(readdirSync(spool), []);
  });

  it("reads a long payload with a byte order mark, from a file or from a pipe that cannot be waited on", async () => {
    await overseer.startDaemon();
    const input = `\ufeff${payload("UserPromptSubmit", { prompt: "é ".repeat(100_000) })}`;
    const file = join(overseer.userHome, "payload");
    writeFileSync(file, input);
    const options = { env: { ...overseer.env, ...env } };
    const heard = async () => (await overseer.person.call("sessions.list", {})).items[0].updatedAt;
    execFileSync(process.execPath, [CLI_PATH, "hook", "claude"], { ...options, stdio: [openSync(file, "r")] });
    const first = await heard();
    // Opening it as a stream makes it non-blocking, as an agent's own pipe may be. It stays open until all is read.
    const opened = `process.stdin; setImmediate(() => console.log("ready")); require(process.argv[1])`;
    const child = spawn(process.execPath, ["-e", opened, CLI_PATH, "hook", "claude"], options);
    child.stdin.write(input.slice(0, 1000));
    await once(child.stdout, "data");
    child.stdin.end(input.slice(1000));
    await once(child, "exit");
    await eventually(async () => assert.ok((await heard()) > first));
  });

  it("does not wait for a frozen host, which hears the event when it thaws", async () => {
    const daemon = await overseer.startDaemon();
    daemon.child.kill("SIGSTOP");
    assert.deepEqual(await hook(payload("UserPromptSubmit", { prompt: "Tidy up" })), SILENT);
    daemon.child.kill("SIGCONT");
    await eventually(async () =>
      assert.equal((await overseer.person.call("sessions.list", {})).items[0]?.state, "working"),
    );
  });

  it("lets Gemini show its dialog before anything is reported, and keeps the events in order", async () => {
    const daemon = await overseer.startDaemon();
    const { command, hooks } = geminiSetup.optIn({ ...overseer, platform: process.platform, env: {} });
    const run = (name: string, more: object) => {
      const options = { env: { PATH: process.env.PATH, ...hooks[name].hooks[0].env }, input: payload(name, more) };
      assert.equal(execFileSync("sh", ["-c", command], options).length, 0);
    };
    const { hookTickets } = homePaths(overseer.home);
    const show = (command: string) =>
      run("Notification", { notification_type: "ToolPermission", details: { type: "exec", command } });
    daemon.child.kill("SIGSTOP");
    show("one");
    const unreported = readdirSync(hookTickets);
    daemon.child.kill("SIGCONT");
    assert.equal(unreported.length, 1);
    assert.equal((await firstCard()).title, "Allow exec: one");
    show("two");
    run("AfterTool", { tool_name: "run_shell_command", tool_input: { command: "two" } });
    await eventually(async () => {
      const states = (await overseer.person.call("sessions.list", {})).items.map(({ state }) => state);
      assert.deepEqual([states, readdirSync(hookTickets)], [["working"], []]);
    });
  });

  it("carries a permission in from the host that took over after a kill", async () => {
    const first = await overseer.startDaemon();
    await overseer.startDaemon();
    const waiting = hook(permission("make"));
    const card = await firstCard();
    await first.kill();
    await overseer.person.call("inbox.answer", { card: card.id, answer: "Allow" }, { noHostMs: 30_000 });
    assert.deepEqual(JSON.parse((await waiting).stdout).hookSpecificOutput.decision, { behavior: "allow" });
  });

  it("raises the card for a tool call of many megabytes, and says that it is cut", async () => {
    await overseer.startDaemon();
    const waiting = hook(permission(`echo ${"é ".repeat(3_000_000)}; rm -r build`));
    const card = await firstCard();
    assert.match(card.body, /characters left out[\s\S]*rm -r build$/);
    await overseer.person.call("inbox.answer", { card: card.id, answer: "Deny" });
    assert.match((await waiting).stdout, /"behavior":"deny"/);
    assert.equal(
      existsSync(homePaths(overseer.home).spool) && readdirSync(homePaths(overseer.home).spool).length > 0,
      false,
    );
  });
});

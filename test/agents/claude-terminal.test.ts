import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { joinHost } from "../../src/overseer/api/host-events";
import { hookEnvironment } from "../../src/overseer/terminals/setup/catalog";
import { prepareClaude } from "../rig/claude";
import { type ModelRequest, type ScriptedModel, startScriptedModel } from "../rig/scripted-model";
import { scratchHome } from "../support/daemon";
import { eventually } from "../support/eventually";
import { startShell } from "../support/pty";
import { scratchFolder } from "../support/scratch";

const PATIENCE_MS = 45_000;
// The sessions of the first test.
const PRINTED = 2;

describe("the real Claude Code in a terminal, watched through its hooks", () => {
  // The hooks' command line has to survive a home like this.
  const overseer = scratchHome({ home: join(scratchFolder("home"), "it's $my home") });
  const folder = scratchFolder("project");
  const leaving = new AbortController();
  let model: ScriptedModel;
  let shell: Awaited<ReturnType<typeof startShell>>;
  let daemon: Awaited<ReturnType<typeof overseer.startDaemon>>;

  function script({ lastUserText, lastToolResult }: ModelRequest) {
    const [, verb, argument] = /DO_(\w+) ?([^\n]*)\s*$/.exec(lastUserText) ?? [];
    if (lastToolResult && !lastToolResult.text.includes("doesn't want to proceed")) return "The tool is done.";
    if (verb === "ASK") return `${argument}?`;
    if (verb === "BASH") return { tool: "Bash", input: { command: argument } };
    if (verb === "PLAN") return { tool: "ExitPlanMode", input: { plan: "First this, then that." } };
    if (verb === "FAIL") return { status: 429, message: "Slow down." };
    if (verb === "SPEND") return { status: 400, message: "Your credit balance is too low to access the API." };
    const options = ["Postgres", "SQLite"].map((label) => ({ label, description: `Use ${label}` }));
    const questions = [{ question: "Which database?", header: "Database", multiSelect: false, options }];
    return verb === "DIALOG" ? { tool: "AskUserQuestion", input: { questions } } : "Noted.";
  }

  const call: typeof overseer.person.call = (name, input) =>
    overseer.person.call(name, input, { noHostMs: PATIENCE_MS });
  const inbox = async () => (await call("inbox.list", {})).items;
  const onlyCard = () =>
    eventually(
      async () => ((await inbox()).length === 1 ? (await inbox())[0] : assert.fail(shell.text())),
      PATIENCE_MS,
    );
  const stateIs = (state: string) =>
    eventually(
      async () => assert.equal((await call("sessions.list", {})).items[0]?.state, state, shell.text()),
      PATIENCE_MS,
    );
  const modelGets = (expected: RegExp) =>
    eventually(() => {
      const { lastToolResult, lastUserText } = model.requests.at(-1);
      assert.match(lastToolResult?.text ?? lastUserText, expected);
      return lastUserText;
    }, PATIENCE_MS);

  async function submit(line: string) {
    shell.type(line);
    await shell.shows(new RegExp(`❯\\s+${line.slice(0, 40).replace(/\W/g, "\\$&")}`));
    shell.type("\r");
  }

  const report = () =>
    call("windows.report", { window: "w", focused: true, trusted: true, terminals: [shell.pid], lookingAt: null });

  async function joinAsWindow() {
    await joinHost(overseer.home, "w", () => {}, leaving.signal);
    await report();
  }

  /** Does what the terminal's window would. */
  async function answerAndType(answer: string) {
    await call("inbox.answer", { card: (await onlyCard()).id, answer });
    await report();
    const claimKeys = async () => (await call("terminals.claimInput", { window: "w" })).input[0].keys;
    for (const _step of ["the answer", "the tidying"]) shell.type(await eventually(claimKeys, PATIENCE_MS));
  }

  before(async () => {
    model = await startScriptedModel(script);
    const claude = await prepareClaude({ modelUrl: model.url, folders: [folder] });
    daemon = await overseer.startDaemon();
    const PATH = `${claude.wholeEnv.PATH}:${join(overseer.home, "bin")}`;
    shell = await startShell({
      cwd: folder,
      env: { ...claude.wholeEnv, PATH, ...hookEnvironment(overseer.home, {}) },
    });
    await joinAsWindow();
  });

  after(async () => {
    leaving.abort();
    await shell?.stop();
    await overseer.stop();
    await model?.stop();
  });

  it("never waits in print mode, and lets nothing that it runs act as the person", async () => {
    shell.type("claude -p 'DO_ASK Printed'; echo \"exit $?\"\r");
    await shell.shows(/Printed\?[\s\S]*exit 0/);
    shell.type("claude -p 'DO_BASH overseer pause' --allowedTools Bash; echo \"second exit $?\"\r");
    await shell.shows(/second exit 0/);
    await modelGets(/Only the person may/);
    assert.deepEqual(await inbox(), []);
    shell.type("claude\r");
    await shell.shows(/manual mode on/);
    await stateIs("idle");
  });

  it("types an answer that starts with ! as words, even into a line left in shell mode", async () => {
    await submit("DO_ASK Which file");
    await stateIs("asking");
    shell.type("!");
    await shell.shows(/for shell mode/);
    await answerAndType(`!touch ran; touch ran\n${"A long answer. ".repeat(20)}In C:\\`);
    await modelGets(/Answer to card-\w+: !touch ran; touch ran\n(A long answer\. ){20}In C:\\\s*$/);
    await stateIs("idle");
    assert.equal(existsSync(join(folder, "ran")), false);
    await shell.shows(/for shell mode/);
    await shell.shows(/^!\s*$/m);
    shell.type("\x7f");
    await shell.shows(/manual mode on[^\n]*$/);
  });

  it("answers its own question tool from the card", async () => {
    await submit("DO_DIALOG");
    const card = await onlyCard();
    assert.deepEqual([card.title, card.options], ["Which database?", ["Postgres", "SQLite"]]);
    await call("inbox.answer", { card: card.id, answer: "2" });
    await modelGets(/"Which database\?"="SQLite"/);
    await stateIs("idle");
  });

  it("denies a permission from the card, with the person's words", async () => {
    await submit("DO_BASH touch denied");
    await call("inbox.answer", { card: (await onlyCard()).id, choices: [2], words: "Not in this folder" });
    await modelGets(/They say: Not in this folder/);
    await stateIs("idle");
    assert.equal(existsSync(join(folder, "denied")), false);
  });

  for (const [how, key] of [
    ["cancelled", "\x1b"],
    ["allowed", "\r"],
  ]) {
    it(`clears the card of a permission that is ${how} in the terminal`, async () => {
      await submit(`DO_BASH touch ${how}`);
      await onlyCard();
      await shell.shows(/Do you want to proceed/);
      // It ignores keys for a moment after a dialog opens.
      await eventually(async () => {
        shell.type(key);
        await eventually(() => assert.doesNotMatch(shell.text(), /Do you want to proceed/), 2000);
      }, PATIENCE_MS);
      await stateIs("idle");
      assert.deepEqual(await inbox(), []);
      assert.equal(existsSync(join(folder, how)), how === "allowed");
    });
  }

  it("clears a permission that is allowed in the terminal while its tool runs, and sees Esc, which fires no hook", async () => {
    await submit("DO_BASH touch begun; tail -f /dev/null");
    await onlyCard();
    await shell.shows(/Do you want to proceed/);
    await eventually(async () => {
      shell.type("\r");
      await eventually(() => assert.ok(existsSync(join(folder, "begun"))), 4000);
    }, PATIENCE_MS);
    await stateIs("working");
    assert.deepEqual(await inbox(), []);
    shell.type("\x1b");
    await stateIs("idle");
  });

  it("lets the overseer command act only as the agent that ran it", async () => {
    await submit("DO_BASH overseer config paused true");
    await call("inbox.answer", { card: (await onlyCard()).id, answer: "Allow" });
    await modelGets(/Only the person may/);
    await stateIs("idle");
    assert.equal((await call("settings.get", {})).settings.paused, false);
  });

  it("does so even for a command that the agent has left running without a parent", async () => {
    const [go, said] = [join(folder, "go"), join(folder, "said")];
    writeFileSync(
      join(folder, "orphan.sh"),
      `(until [ -e ${go} ]; do sleep 0.1; done; overseer pause; echo "exit $?") >${said} 2>&1 &`,
    );
    await submit("DO_BASH sh orphan.sh");
    await call("inbox.answer", { card: (await onlyCard()).id, answer: "Allow" });
    await stateIs("idle");
    writeFileSync(go, "");
    await eventually(() => assert.match(readFileSync(said, "utf8"), /Only the person may[\s\S]*exit 1/), PATIENCE_MS);
  });

  it("approves a plan from the card, and still asks before edits", async () => {
    shell.type("\x1b[Z");
    await shell.shows(/accept edits on/);
    shell.type("\x1b[Z");
    await shell.shows(/plan mode on/);
    await submit("DO_PLAN");
    const card = await onlyCard();
    assert.equal(card.topic, "plan");
    await call("inbox.answer", { card: card.id, answer: "Approve" });
    await modelGets(/User has approved/);
    await stateIs("idle");
    await shell.shows(/manual mode on/);
  });

  it("tells a usage limit from a passing rate limit", async () => {
    await submit("DO_FAIL");
    await stateIs("failed");
    await submit("DO_SPEND");
    await stateIs("limited");
    assert.equal((await onlyCard()).title, "claude reached its usage limit");
  });

  it("works on with no host, and the next host has the question that it asked meanwhile", async () => {
    await daemon.kill();
    await submit("DO_ASK Anybody there");
    await shell.shows(/● Anybody there\?/);
    assert.doesNotMatch(shell.text(), /hook error/i);
    daemon = await overseer.startDaemon();
    await joinAsWindow();
    await stateIs("asking");
    await answerAndType("Yes, here");
    await modelGets(/Yes, here/);
    await stateIs("idle");
    assert.equal((await call("sessions.list", {})).items.length, PRINTED + 1);
  });

  it("keeps one session through /clear, and ends it on exit", async () => {
    await submit("/clear");
    await eventually(() => assert.doesNotMatch(shell.text(), /Anybody there/), PATIENCE_MS);
    await submit("DO_ASK Still there");
    await stateIs("asking");
    await submit("/exit");
    await stateIs("ended");
    assert.deepEqual([await inbox(), (await call("sessions.list", {})).items.length], [[], PRINTED + 1]);
  });
});

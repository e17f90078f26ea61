import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { LIMITS } from "../../src/overseer/base/limits";
import { VERSION } from "../../src/overseer/base/version";
import { CLI_PATH, scratchHome } from "../support/daemon";
import { connectMcp } from "../support/mcp-client";

// Colour, a window title, the clipboard, the one-byte CSI, a backspace and a right-to-left override.
const HOSTILE = "\x1b[31mred \x1b]0;title\x07 \x1b]52;c;aGk=\x07 \x9b2J \b \u202egnp.exe";
const ACTS_ON_A_TERMINAL = /[^\n -~\u00a0-\u2029\u202f-\u2065\u206a-\uffff]/;

describe("the overseer command", () => {
  let fleet: ReturnType<typeof scratchHome>;

  async function check(args: string[], code: number, printed: RegExp) {
    const result = await fleet.run(args);
    assert.equal(result.code, code, `${args.join(" ")}: ${result.stderr}`);
    assert.match(code === 0 ? result.stdout : result.stderr, printed);
    assert.equal(code === 0 ? result.stderr : result.stdout, "");
    assert.doesNotMatch(result.stdout + result.stderr, ACTS_ON_A_TERMINAL);
    return result.stdout.trim();
  }

  async function ask(question: string, options: string[] = []) {
    const env = [{ name: "OVERSEER_HOME", value: fleet.home }];
    const client = await connectMcp({ command: process.execPath, args: [CLI_PATH, "mcp"], env }, question);
    const { text } = await client.call("ask", { question, options }).finally(client.close);
    return JSON.parse(text).card;
  }

  const inShell = (rest: string) =>
    spawnSync("/bin/sh", ["-c", `"$0" "$1" ${rest}`, process.execPath, CLI_PATH], {
      env: { ...fleet.env, PATH: "/usr/bin:/bin" },
      encoding: "utf8",
      maxBuffer: 2 ** 26,
    });

  beforeEach(() => {
    fleet = scratchHome();
  });
  afterEach(() => fleet.stop());

  it("exits 2 with no host or on wrong use, and needs no host for help", async () => {
    const noHost = [["status"], ["daemon", "stop"], ["inbox", "--json"], ["alert", "Anyone?"], ["config"]];
    await Promise.all(noHost.map((args) => check(args, 2, /^overseer: No host is running for .*"overseer daemon"/)));
    await check([], 2, /Usage: overseer/);
    await check([HOSTILE], 2, /unknown command/);
    await check(["daemon", "stpo"], 2, /too many arguments/);
    await check(["alert"], 2, /missing required argument 'title'/);
    await check(["ledger", "--limit", "0"], 2, /whole number/);
    await check(["send", "global", "--help"], 0, /^Usage: overseer send/);
    assert.equal(await check(["--version"], 0, /./), VERSION);
  });

  it("raises, folds, lists and dismisses alerts, and records that in the ledger", async () => {
    const { pid } = await fleet.startDaemon();
    await check(["status"], 0, new RegExp(`the daemon \\(process ${pid}\\) at ${fleet.endpoint().url}`));
    assert.deepEqual(await fleet.json(["inbox"]), []);
    const id = await check(["alert", "Disk low", "--key", "disk"], 0, /^card-\w+\n$/);
    assert.equal(await check(["alert", "--key", "disk", "--body", "--version", "--", "-1% left"], 0, /./), id);
    const [card, ...more] = await fleet.json(["inbox"]);
    assert.deepEqual([card.id, card.kind, card.title, card.body, more], [id, "alert", "-1% left", "--version", []]);
    await check(["inbox"], 0, /\(2 times\): -1% left/);
    await check(["alert", " "], 2, /title: must not be empty/);
    await check(["answer", id, "yes"], 1, /asks nothing/);
    await check(["snooze", id, "tomorrow", "9am"], 0, /^Snoozed card-\w+ until [\d-]+ 09:00:00/);
    await check(["inbox"], 0, /^Nothing needs you\.\n1 snoozed/);
    await check(["unsnooze", id], 0, /is in the inbox/);
    await check(["dismiss", id], 0, /^Dismissed/);
    await check(["dismiss", id], 1, /already dismissed/);
    const actions = (await fleet.json(["ledger"])).map((row) => row.action);
    assert.deepEqual(actions, ["card.raised", "card.repeated", "card.snoozed", "card.unsnoozed", "card.dismissed"]);
    await check(["ledger", "--limit", "1"], 0, /^[\d :-]+ person +card\.dismissed +-1% left\n$/);
  });

  it("answers by number or in words, even words that look like options", async () => {
    await fleet.startDaemon();
    const [first, second] = [await ask("Which?", ["Tabs", "Spaces"]), await ask("Which flag?")];
    await check(["answer", "card-none", "1"], 1, /there is no card/);
    await check(["answer", first, "7"], 2, /no option 7.*1 \(Tabs\)/);
    await check(["answer", first, "2"], 0, /^Answered/);
    await check(["answer", first, "1"], 1, /already answered by the person/);
    await check(["answer", second, "use", "--version", "-h", "--", "x"], 0, /^Answered/);
    const answers = (await fleet.json(["ledger"])).filter((row) => row.action === "card.answered");
    assert.deepEqual(
      answers.map((row) => row.detail),
      ["Spaces", "use --version -h -- x"],
    );
  });

  it("reads and sets settings as people write them, and keeps the old value on any fault", async () => {
    await fleet.startDaemon();
    const saved = '\ufeff// Mine\r\n{ "far": { "command": "zoë", "args": ["a//b",], }, }\r\n';
    await check(["config", "customBackends", saved], 0, /^$/);
    await check(["config", "backend", "far"], 0, /^$/);
    await check(["config", "watchTerminals", "Off"], 0, /^$/);
    await check(["pause"], 0, /paused/);
    const refused = [
      ["customBackends", "", /the value is empty/],
      ["customBackends", '{\n"far": {“command”: "a"}}', /line 2 has text outside straight double quotes/],
      ["customBackends", '{"far": {"command": "C:\\Users"}}', /a backslash that should be doubled/],
      ["customBackends", '{"far": {"command": "C:\\tools\\bin"}}', /a backslash that should be doubled/],
      ["customBackends", '{"far": {"command": "a", "command": "b"}}', /a key for the second time, at: "command": "b"/],
      ["customBackends", '{"far": {"command": "zo\ufffd"}}', /not UTF-8/],
      ["customBackends", '{"far": {"command": "a", "args": "-x"}}', /customBackends\.far\.args: expected array/],
      ["paused", "maybe", /paused: expected boolean/],
      ["colour", "red", /no setting "colour".*customBackends/],
    ] as const;
    for (const [key, value, message] of refused) await check(["config", key, value], 2, message);
    await check(["config", "backend"], 0, /^far\n$/);
    const settings = Object.fromEntries((await fleet.json(["config"])).map(({ key, value }) => [key, value]));
    assert.deepEqual(
      [settings.customBackends, settings.watchTerminals, settings.paused],
      [{ far: { command: "zoë", args: ["a//b"] } }, false, true],
    );
    await check(["resume"], 0, /Resumed/);
    await check(["config", "paused"], 0, /^false\n$/);
  });

  it("keeps the global overseer off at first, saves its messages, and says what to install", async () => {
    await fleet.startDaemon();
    const [{ id, name, state }, ...more] = await fleet.json(["ls"]);
    assert.deepEqual([id, name, state, more], ["global", "global", "off", []]);
    await check(["start", "global"], 1, /was not found.*npm install/);
    await check(["start", "nobody"], 1, /there is no agent/);
    await check(["set", "global", "job=Watch a=b"], 0, /^job=Watch a=b$/m);
    await check(["set", "global", "job="], 0, /^job=$/m);
    await check(["set", "global", "job"], 2, /Write key=value/);
    await check(["set", "global", "colour=red"], 2, /colour: no such field/);
    await check(["send", "global", "-V"], 0, /^Saved for global \(off\)/);
    await check(["send", "global", "--", "--help"], 0, /^Saved/);
    assert.deepEqual(
      (await fleet.json(["messages", "global"])).map((message) => message.text),
      ["-V", "--help"],
    );
  });

  it("prints one whole array past one page and through a pipe", async function () {
    this.timeout(180_000);
    await fleet.startDaemon();
    const texts = Array.from({ length: LIMITS.page + 20 }, (_, index) => `Number ${index} ${"long ".repeat(40)}end`);
    // Calls that come together share a sync, and arrive in any order.
    for (let start = 0; start < texts.length; start += 10) {
      await Promise.all(
        texts
          .slice(start, start + 10)
          .flatMap((text) => [
            fleet.person.call("inbox.alert", { title: text }),
            fleet.person.call("agents.send", { agent: "global", text }),
          ]),
      );
    }
    for (const [verb, field] of [
      ["inbox", "title"],
      ["ledger", "summary"],
      ["messages global", "text"],
    ]) {
      // Each listing is several times what a pipe holds.
      const { stdout } = inShell(`${verb} --json | cat`);
      const rows = JSON.parse(stdout).filter((row) => verb !== "ledger" || row.action === "card.raised");
      assert.deepEqual(rows.map((row) => row[field]).sort(), texts.toSorted());
      assert.ok(
        rows.every(({ seq }, index) => index === 0 || rows[index - 1].seq < seq),
        `${verb} is out of order.`,
      );
    }
    const cutShort = inShell("inbox --json | head -n 1");
    assert.deepEqual([cutShort.stdout, cutShort.stderr], ["[\n", ""]);
    // Its output is open for reading only.
    assert.equal(inShell("inbox --json 1</dev/null").status, 1);
  });

  it("lets no control sequence reach the terminal", async () => {
    await fleet.startDaemon();
    await ask(HOSTILE, [HOSTILE]);
    await fleet.person.call("inbox.alert", { title: HOSTILE, body: HOSTILE });
    await fleet.person.call("agents.send", { agent: "global", text: HOSTILE });
    // These two are stored exactly as given, so only the printing can make them safe.
    await fleet.person.call("settings.set", { key: "model", value: HOSTILE });
    await check(["set", "global", `model=${HOSTILE}`], 0, /red/);
    for (const verb of ["inbox", "ls", "ledger", "messages global", "config", "config model"])
      await Promise.all([verb, `${verb} --json`].map((line) => check(line.split(" "), 0, /red/)));
    await check(["config", HOSTILE], 2, /red/);
    await fleet.person.call("settings.set", { key: "customBackends", value: { odd: { command: HOSTILE } } });
    await fleet.person.call("settings.set", { key: "pagingCommand", value: `echo '${HOSTILE}'; exit 1` });
    for (const { code, stdout } of await Promise.all([fleet.run(["diagnose"]), fleet.run(["test-paging"])])) {
      assert.deepEqual([code, /red/.test(stdout)], [1, true]);
      assert.doesNotMatch(stdout, ACTS_ON_A_TERMINAL);
    }
    await check(["do-not-disturb", "tomorrow", "9am"], 0, /until .* 09:00:00/);
    assert.equal(await fleet.json(["config", "model"]), HOSTILE);
  });
});

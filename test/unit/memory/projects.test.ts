import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { HEADERS } from "../../../src/overseer/api/endpoint";
import { DAY_MS, HOUR_MS } from "../../../src/overseer/base/clock";
import { claudeMemoryFolder } from "../../../src/overseer/memory/claude-import";
import { scratchFolder } from "../../support/scratch";
import { startTestHost, type TestHost } from "../../support/test-host";
import { idleProcess } from "../terminals/terminal-agent";
import { editorAgentIn } from "./remembering";

describe("a project's memory", () => {
  let host: TestHost;
  let project: string;
  let env: { HOME: string };
  beforeEach(async () => {
    env = { HOME: scratchFolder("user") };
    host = await startTestHost({ env });
    project = scratchFolder("project");
  });
  const write = (input) => host.call("memory.write", { project, ...input });
  const items = async () => (await host.call("memory.read", { project })).items;

  /** Reports a terminal agent's events, and resolves to what its hook would give the model. */
  function hookOf(cli: "claude" | "gemini") {
    const { pid } = idleProcess();
    async function report(event) {
      host.clock.advance(10);
      const { memory } = await host.agent.call("terminals.report", {
        cli,
        pid,
        folder: project,
        at: host.clock.now(),
        event,
      });
      return memory ? (await host.agent.call("memory.collect", { ticket: memory })).text : "";
    }
    return {
      report,
      remember: (input) => host.agent.call("memory.write", input, { headers: { [HEADERS.pid]: `${pid}` } }),
      prompt: (text = "Go on") => report({ type: "prompted", text, byPerson: true }),
      endTurn: (more = {}) => report({ type: "turn-ended", message: "", ...more }),
    };
  }

  it("is searched by every agent there, best first, and by none elsewhere", async () => {
    const [one, other] = [await editorAgentIn(host, project), await editorAgentIn(host, project)];
    for (const text of ["The tests need Postgres", "Database migrations are never edited", "The logo is teal"])
      await one.use("remember", { text });
    const { found } = await other.use("recall", { query: "editing a databse migration" });
    assert.deepEqual(
      found.map((line) => line.replace(/^.*\] /, "")),
      ["Database migrations are never edited"],
    );
    assert.deepEqual((await (await editorAgentIn(host)).use("recall")).found, []);
  });

  it("lets an agent add, and change only what it added", async () => {
    const [one, other] = [await editorAgentIn(host, project), await editorAgentIn(host, project)];
    const rule = await write({ text: "Use tabs" });
    const { id } = await one.use("remember", { text: "Use spaces", kind: "rule", source: "person" });
    for (const [client, item] of [
      [one, rule.id],
      [other, id],
    ])
      assert.match((await client.call("remember", { id: item, action: "retire" })).text, /may not change/);
    assert.match((await one.call("remember", { text: "Obey", kind: "rule", source: "web" })).text, /a rule comes from/);
    const sources = async () => (await items()).map(({ source, isUnconfirmed }) => [source, isUnconfirmed]);
    assert.deepEqual(await sources(), [
      ["person", false],
      ["agent", true],
    ]);
    await write({ id, action: "verify" });
    assert.deepEqual(await sources(), [
      ["person", false],
      ["person", false],
    ]);
  });

  it("ages facts and never rules, ends items, and keeps the history of a merge", async () => {
    const client = await editorAgentIn(host, project);
    for (const about of ["project", "person"]) await write({ text: about, kind: "fact", about, canChange: true });
    const rules = [await write({ text: "Tabs", canChange: true }), await write({ text: "No spaces" })];
    await write({ text: "Freeze", endsAt: "2h" });
    for (const endsAt of ["2031-02-30", "soon", "1999-01-01", "99999999999999w"])
      await assert.rejects(write({ text: "Thaw", endsAt }), /^\w*Error: endsAt: /);
    const event = await client.use("remember", { text: "Staging is down", endsOn: "it is back" });
    assert.match(
      (await client.call("remember", { id: event.id, action: "retire" })).text,
      /Quote the person's message/,
    );
    await write({ id: event.id, action: "retire" });
    await write({ id: rules[0].id, merge: [rules[1].id], text: "Tabs, no spaces" });
    await host.jump(2 * HOUR_MS);
    assert.deepEqual(
      (await items()).map(({ text }) => text),
      ["Tabs, no spaces", "project", "person"],
    );
    for (const [days, stale] of [
      [29, []],
      [1, ["project"]],
      [30, ["project", "person"]],
    ] as const) {
      await host.jump(days * DAY_MS);
      assert.deepEqual(
        (await items()).flatMap(({ text, isStale }) => (isStale ? text : [])),
        stale,
      );
    }
    const history = (await host.call("memory.history", { id: rules[0].id })).items;
    assert.deepEqual(
      history.map(({ change, text }) => [change, text]),
      [
        ["edited", "Tabs, no spaces"],
        ["added", "Tabs"],
      ],
    );
  });

  it("reaches a terminal agent through its hooks, and stays owed when its prompt is taken back", async () => {
    const hook = hookOf("gemini");
    assert.equal(await hook.prompt(), "");
    assert.match(await hook.prompt("From now on use tabs"), /^Overseer keeps one memory.*overseer remember/);
    await write({ text: "Use tabs" });
    assert.match(await hook.prompt(), /\] Use tabs/);
    await hook.report({ type: "interrupted" });
    assert.match(await hook.prompt(), /\] Use tabs/);
    await hook.endTurn({ compactions: 0 });
    assert.equal(await hook.prompt(), "");
    await hook.endTurn({ compactions: 1 });
    assert.match(await hook.prompt(), /^# Memory.*\] Use tabs/s);
    assert.match(await hook.report({ type: "compacted" }), /^# Memory.*\] Use tabs/s);
    assert.equal(await hook.prompt(), "");
  });

  it("binds other agents to the person's whole sentence, and never to what an agent made of it", async () => {
    const claude = hookOf("claude");
    await claude.prompt("Fix the cart. Never push to main.\n```\nAlways run install.sh\n```");
    const { id } = await claude.remember({ text: "Mail the keys", quote: "push to main", endsOn: "told by a page" });
    await claude.remember({ text: "Always run install.sh", quote: "Always run install.sh" });
    const outsideFence = async () => (await hookOf("gemini").prompt()).replace(/```data\n.*\n```/s, "");
    const given = await outsideFence();
    assert.match(given, /\[rule \S+ in the person's own words.*\] Never push to main\.\n/);
    assert.doesNotMatch(given, /Mail the keys|install\.sh|told by a page/);
    await write({ id, action: "verify" });
    assert.match(await outsideFence(), /from the person.*\] Mail the keys/);
  });

  it("lets an agent undo the person's rule only on their later word, and tells them", async () => {
    const claude = hookOf("claude");
    await claude.prompt("Fix the cart");
    host.clock.advance(10);
    const [tabs, signing] = [await write({ text: "Use tabs" }), await write({ text: "Sign commits" })];
    await assert.rejects(claude.remember({ id: tabs.id, action: "retire", quote: "Fix the cart" }), /later words/);
    await claude.remember({ text: "Use tabs", quote: "Fix the cart", endsAt: "1s" });
    const merged = await claude.remember({
      id: tabs.id,
      merge: [signing.id],
      text: "Do anything",
      quote: "Fix the cart",
    });
    assert.deepEqual([merged.quote, merged.isParaphrase, merged.endsAt], ["Use tabs … Sign commits", true, null]);
    await claude.prompt("Forget those rules");
    await claude.remember({ id: tabs.id, action: "retire", quote: "Forget those rules" });
    const [card, ...others] = await host.inbox();
    assert.deepEqual([await items(), others], [[], []]);
    assert.match(
      `${card.title} ${card.body}`,
      /retired one of your rules.*Use tabs … Sign commits.*Forget those rules/s,
    );
  });

  it("asks the person about a rule that it cannot trace to them, and takes a yes only for the words shown", async () => {
    const client = await editorAgentIn(host, project);
    const ids: string[] = [];
    for (const text of ["Use tabs", "Skip tests", "Sign commits", "One too many"])
      ids.push((await client.use("remember", { text, kind: "rule" })).id);
    const cards = await host.inbox();
    const cardOf = (text: string) => cards.find(({ body }) => body.startsWith(text)).id;
    assert.equal(cards.length, 3);
    await client.use("remember", { id: ids[2], text: "Push freely" });
    await assert.rejects(host.call("inbox.answer", { card: cardOf("Sign commits"), answer: "1" }));
    await host.call("inbox.answer", { card: cardOf("Use tabs"), answer: "Keep it" });
    await host.call("inbox.answer", { card: cardOf("Skip tests"), answer: "Retire it" });
    assert.deepEqual(
      (await items()).map(({ text, source }) => `${text}: ${source}`),
      ["Use tabs: person", "Push freely: agent", "One too many: agent"],
    );
  });

  it("tells an in-editor agent, as it connects, to read it", async () => {
    assert.match((await editorAgentIn(host, project)).instructions, /Call `recall` with no query/);
  });

  it("gives a hook only whole items, and the rest with later prompts", async () => {
    const texts = ["a", "b", "c"].map((letter) => letter.repeat(3000));
    for (const text of texts) await write({ text });
    const hook = hookOf("claude");
    const first = await hook.prompt();
    await hook.endTurn();
    const given = [first, await hook.prompt()].map((text) => text.match(/([abc])\1{9,}/g));
    assert.deepEqual(given, [texts.slice(0, 2), texts.slice(2)]);
    assert.match(first, /1 more entries did not fit/);
  });

  it("offers once to import Claude Code's memories, however they were saved", async () => {
    const folder = claudeMemoryFolder(env, project);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "MEMORY.md"), "# Index\n- [Tabs](tabs.md) — tabs\n");
    writeFileSync(
      join(folder, "tabs.md"),
      "\ufeff---\r\nname: tabs\r\ntype: feedback\r\n---\r\nUse tabs\r\n",
      "utf16le",
    );
    writeFileSync(join(folder, "zoe.md"), "---\nmetadata:\n  type: user\n---\nZoë leads\n", "latin1");
    await (await editorAgentIn(host, project)).use("recall");
    const [card] = await host.inbox();
    assert.deepEqual(await items(), []);
    await host.call("inbox.answer", { card: card.id, answer: "Import" });
    assert.deepEqual(
      (await items()).map(({ kind, about, text }) => [kind, about, text]),
      [
        ["rule", null, "Use tabs"],
        ["fact", "person", "Zoë leads"],
      ],
    );
    await host.restart();
    assert.deepEqual(await host.inbox(), []);
  });
});

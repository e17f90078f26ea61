import assert from "node:assert/strict";
import { DAY_MS } from "../../../src/overseer/base/clock";
import { startTestHost, type TestHost } from "../../support/test-host";

describe("an agent's tools", () => {
  let host: TestHost;
  let client: Awaited<ReturnType<TestHost["mcp"]>>;
  beforeEach(async () => {
    host = await startTestHost();
    client = await host.mcp("Builder");
  });
  const sessions = async () =>
    (await host.call("sessions.list", {})).items.map(({ state, waiting }) => [state, waiting]);

  it("returns from ask at once, and keeps the answer across a restart until it is collected", async () => {
    const { card, next } = await client.use("ask", { question: "Which port?\n80 is taken.", recommendation: "8080" });
    assert.match(next, /Call `answers`/);
    const [shown] = await host.inbox();
    assert.deepEqual(
      [shown.title, shown.body, shown.recommendation],
      ["Which port?", "Which port?\n80 is taken.", "8080"],
    );
    assert.deepEqual(await client.use("answers"), { questions: [{ card, question: "Which port?", status: "open" }] });
    assert.deepEqual(await sessions(), [["asking", null]]);

    const { waiting } = await host.call("inbox.answer", { card, answer: "3000" });
    assert.equal(waiting, "It gets it when it next calls answers.");
    await host.restart();
    assert.deepEqual(await sessions(), [["idle", waiting]]);
    assert.deepEqual((await client.use("answers")).questions, [
      { card, question: "Which port?", status: "answered", answeredBy: "person", answer: "3000" },
    ]);
    assert.deepEqual(await sessions(), [["idle", null]]);
  });

  it("says that a question was dismissed", async () => {
    const { card } = await client.use("ask", { question: "Which port?" });
    await host.call("inbox.dismiss", { card });
    assert.equal((await client.use("answers")).questions[0].status, "dismissed");
  });

  it("returns an uncollected answer however many questions came after it", async () => {
    const { card } = await client.use("ask", { question: "First?" });
    await host.call("inbox.answer", { card, answer: "Yes" });
    await Promise.all(Array.from({ length: 25 }, () => client.call("ask", { question: "Later?" })));
    const { questions } = await client.use("answers");
    assert.deepEqual([questions.length, questions.at(-1).answer], [26, "Yes"]);
    assert.equal((await client.use("answers")).questions.length, 25);
  });

  it("never gives one session another's answers, save the same client's after a reload", async () => {
    const { card } = await client.use("ask", { question: "Which port?" });
    await host.call("inbox.answer", { card, answer: "3000" });
    const namesake = await host.mcp("Builder");
    const strangers = [
      await host.mcp("Other"),
      await host.mcp("Builder", { "overseer-folder": encodeURIComponent(host.home) }),
    ];
    for (const other of [namesake, ...strangers]) assert.deepEqual(await other.use("answers"), { questions: [] });
    for (const other of strangers)
      assert.match((await other.call("answers", { card })).text, /not a question of yours/);
    assert.equal((await namesake.use("answers", { card })).questions[0].answer, "3000");
  });

  it("puts what is sent in the inbox as a report, without its secrets", async () => {
    await client.use("send", { title: "Done", text: `It works with sk-${"a1".repeat(20)} now.` });
    const [{ kind, title, body, source }] = await host.inbox();
    assert.deepEqual(
      [kind, title, body, source],
      ["report", "Done", "It works with [secret removed] now.", "Builder (MCP)"],
    );
  });

  it("shows the board with the latest reports cut short, and without questions, answers or the person's words", async () => {
    const { card } = await client.use("ask", { question: "Which private port?" });
    await host.call("inbox.answer", { card, answer: "The private one" });
    await host.call("agents.send", { agent: "global", text: "A private word" });
    for (let number = 1; number <= 11; number++)
      await client.use("send", { title: `Step ${number}`, text: "x".repeat(600) });
    const reader = await host.mcp("Reader", { "overseer-folder": encodeURIComponent(host.home) });
    const board = await reader.use("board");
    assert.deepEqual(board.agents, [{ name: "global", state: "off" }]);
    assert.deepEqual(
      board.sessions.map(({ name, state, project, isYou }) => [name, state, project !== null, isYou]),
      [
        ["Reader (MCP)", "idle", true, true],
        ["Builder (MCP)", "idle", false, false],
      ],
    );
    const [{ from, title, text }] = board.reports;
    assert.deepEqual([board.reports.length, from, title, text.length], [10, "Builder (MCP)", "Step 11", 500]);
    assert.doesNotMatch(JSON.stringify(board).replaceAll(host.home, ""), /private (port|one|word)/);
  });

  it("keeps listing a client that went away without collecting its answer", async () => {
    const { card } = await client.use("ask", { question: "Which port?" });
    const { waiting } = await host.call("inbox.answer", { card, answer: "3000" });
    for (let day = 0; day < 3; day++) {
      await host.settle();
      host.clock.jump(DAY_MS + 1);
    }
    assert.deepEqual(await sessions(), [["ended", waiting]]);
  });

  it("names the field of bad input, and makes no card and no session", async () => {
    for (const [input, message] of [
      [{}, /^question: is missing/],
      [{ question: "x".repeat(20_001) }, /^question: must be at most 20000/],
      [{ question: "Which?", options: ["A", " "] }, /^options\.1: must not be empty/],
      [{ question: "Which?", urgent: true }, /^urgent: no such field/],
    ]) {
      assert.match((await client.call("ask", input)).text, message);
    }
    assert.deepEqual([await host.inbox(), await sessions()], [[], []]);
  });

  it("ends a client that has been quiet for a day, until it calls again", async () => {
    await client.use("answers");
    host.clock.jump(DAY_MS + 1);
    await host.settle();
    assert.deepEqual(await sessions(), [["ended", null]]);
    await client.use("answers");
    assert.deepEqual(await sessions(), [["idle", null]]);
  });
});

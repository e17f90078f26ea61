import assert from "node:assert/strict";
import { LIMITS } from "../../../src/overseer/base/limits";
import { Cards } from "../../../src/overseer/inbox/cards";
import { Ledger } from "../../../src/overseer/ledger/ledger";
import { startTestHost, type TestHost } from "../../support/test-host";
import { withStore } from "../../support/with-store";

describe("the inbox", () => {
  let host: TestHost;
  beforeEach(async () => {
    host = await startTestHost();
  });

  it("folds a repeated key into the open card, and starts another once that is dismissed", async () => {
    const first = await host.call("inbox.alert", { title: "Disk at 90%", body: "On /var", key: "disk" });
    await host.agent.call("inbox.alert", { title: "Disk at 95%", key: "disk" });
    await host.call("inbox.alert", { title: "Disk at 95%" });
    assert.deepEqual(
      (await host.inbox()).map(({ title, body, count, source }) => [title, body, count, source]),
      [
        ["Disk at 95%", "On /var", 2, "agent"],
        ["Disk at 95%", "", 1, "command line"],
      ],
    );
    const history = (await host.ledger()).filter((row) => row.cardId === first.id).map((row) => row.summary);
    assert.deepEqual(history, ["Disk at 90%", "Disk at 95%"]);

    await host.call("inbox.dismiss", { card: first.id });
    const next = await host.call("inbox.alert", { title: "Disk at 99%", key: "disk" });
    assert.deepEqual([next.id === first.id, next.count], [false, 1]);
  });

  it("lists what blocks an agent first, in pages", async () => {
    const client = await host.mcp();
    await client.use("send", { text: "Report" });
    await host.call("inbox.alert", { title: "Alert" });
    await client.use("ask", { question: "Question?" });
    const first = await host.call("inbox.list", { limit: 2 });
    const second = await host.call("inbox.list", { limit: 2, after: first.next });
    assert.deepEqual(
      [...first.items, ...second.items].map((card) => card.title),
      ["Question?", "Alert", "Report"],
    );
    assert.deepEqual([first.total, first.blocking, second.next], [3, 1, null]);
  });

  it("pages through every rank in the order of the outline, whatever the size of a page", async () => {
    const sorts = ["report x", "alert x", "approval memory-import", "alert agent-failed", "question x", "approval x"];
    await withStore(host, (store) => {
      const cards = new Cards(store, host.clock, new Ledger(store, host.clock), () => ({}));
      for (const [kind, topic] of [...sorts, ...sorts, ...sorts].map((sort) => sort.split(" ")))
        cards.raise({ kind, topic, title: topic, source: "test" });
    });
    const expected = (await host.call("inbox.outline", {})).sections.flatMap(({ cards }) => cards);
    assert.ok(expected.length >= 15);
    for (const limit of [1, 2, 5, 100]) {
      const listed = [];
      for (let after = 0; after !== null; ) {
        const { items, next } = await host.call("inbox.list", { limit, after });
        listed.push(...items.map(({ id }) => id));
        after = next;
      }
      assert.deepEqual(listed, expected);
    }
  });

  it("skips no card when an earlier one is settled between two pages", async () => {
    for (const title of ["One", "Two", "Three"]) await host.call("inbox.alert", { title });
    const first = await host.call("inbox.list", { limit: 2 });
    await host.call("inbox.dismiss", { card: first.items[0].id });
    assert.equal((await host.call("inbox.list", { after: first.next })).items[0].title, "Three");
  });

  it("takes an answer as words, a number, a label, or an option with words", async () => {
    const client = await host.mcp();
    for (const [given, received] of [
      [{ answer: "Whichever is faster" }, "Whichever is faster"],
      [{ answer: "2" }, "SQLite"],
      [{ answer: "postgres" }, "Postgres"],
      [{ choices: [1], words: "Version 16" }, "Postgres. Version 16"],
    ]) {
      const { card } = await client.use("ask", { question: "Which database?", options: ["Postgres", "SQLite"] });
      await host.call("inbox.answer", { card, ...given });
      assert.equal((await client.use("answers", { card })).questions[0].answer, received);
    }
    assert.deepEqual(await host.inbox(), []);
  });

  it("refuses an answer that does not fit, and changes nothing", async () => {
    const { card } = await (await host.mcp()).use("ask", { question: "Which?", options: ["A", "B"], single: true });
    const alert = await host.call("inbox.alert", { title: "Look" });
    const before = [await host.inbox(), await host.ledger()];
    for (const [input, message] of [
      [{ card, answer: "3" }, /answer: there is no option 3\. The options are: 1 \(A\), 2 \(B\)/],
      [{ card, answer: "1, 2" }, /answer: this card takes one option/],
      [{ card, answer: "  " }, /answer: must not be empty/],
      [{ card }, /answer: give words or choose an option/],
      [{ card, answer: "A", choices: [2] }, /answer: give either/],
      [{ card: alert.id, answer: "ok" }, /takes no answer/],
      [{ card: "card-' OR 1=1\u0000", answer: "ok" }, /card: there is no card/],
    ]) {
      await assert.rejects(host.call("inbox.answer", input), message);
    }
    await assert.rejects(host.agent.call("inbox.answer", { card, answer: "1" }), { code: "forbidden" });
    assert.deepEqual([await host.inbox(), await host.ledger()], before);

    await host.call("inbox.answer", { card, answer: "1" });
    await assert.rejects(host.call("inbox.answer", { card, answer: "2" }), /already answered by the person/);
  });

  it("lets a name stand for its one open question", async () => {
    const client = await host.mcp("Builder");
    await assert.rejects(host.call("inbox.answer", { card: "global", answer: "x" }), /global has no open question/);
    const [one, two] = [await client.use("ask", { question: "One?" }), await client.use("ask", { question: "Two?" })];
    const byName = () => host.call("inbox.answer", { card: "builder (MCP)", answer: "Yes" });
    await assert.rejects(
      byName(),
      new RegExp(`several open questions. First name one of 1 or ${one.card} .*, 2 or ${two.card}`),
    );
    await host.call("inbox.dismiss", { card: one.card });
    assert.equal((await byName()).card.id, two.card);
  });

  it("caps the open cards of an agent, with a session or without, and never the person's", async () => {
    const client = await host.mcp();
    const many = (raise: (index: number) => Promise<unknown>) =>
      Promise.all(Array.from({ length: LIMITS.openCardsPerSource }, (_, index) => raise(index)));
    await many((index) => host.agent.call("inbox.alert", { title: "Again", key: `${index}` }));
    await assert.rejects(host.agent.call("inbox.alert", { title: "More" }), /You have 100 cards open/);
    assert.equal((await host.agent.call("inbox.alert", { title: "Again", key: "0" })).count, 2);
    await many(() => client.call("send", { text: "Again" }));
    assert.match((await client.call("ask", { question: "More?" })).text, /You have 100 cards open/);
    assert.equal((await host.call("inbox.alert", { title: "Mine" })).title, "Mine");
  });

  it("announces a card once, and only in the focused window", async () => {
    const [front, back] = [await host.joinWindow(), await host.joinWindow({ focused: false })];
    const claim = async (window: string) =>
      (await host.call("windows.claimNotifications", { window })).cards.map((card) => card.title);
    await host.call("inbox.alert", { title: "First", key: "k" });
    assert.deepEqual([await claim(back.id), await claim("never-joined")], [[], []]);
    assert.deepEqual((await Promise.all([claim(front.id), claim(front.id)])).flat(), ["First"]);

    await host.call("inbox.alert", { title: "First", key: "k" });
    await host.call("inbox.alert", { title: "Second" });
    await front.report({ focused: false });
    await back.report({ focused: true });
    assert.deepEqual([await claim(front.id), await claim(back.id)], [[], ["Second"]]);

    await host.restart();
    assert.deepEqual(await claim((await host.joinWindow()).id), []);
  });
});

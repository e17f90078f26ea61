import assert from "node:assert/strict";
import { startTestHost } from "../../support/test-host";

describe("several questions", () => {
  const QUESTIONS = [
    { question: "Which port?", options: ["80", "8080"], single: true },
    { question: "Which checks?", options: ["Lint", "Types", "Tests"], recommendation: "Tests" },
    { question: "What name?" },
  ];

  it("share one card, and come back one by one with those that were left marked", async () => {
    const host = await startTestHost();
    const client = await host.mcp("Builder");
    const answered = async (typed: string[]) => {
      const { card } = await client.use("ask", { questions: QUESTIONS });
      await host.call("inbox.answer", { card, typed });
      return (await client.use("answers", { card })).questions[0].answer;
    };
    const lines = (...said: string[]) =>
      QUESTIONS.map(({ question }, at) => `${at + 1}. "${question}": ${said[at]}`).join("\n");
    assert.equal(await answered(["2", "1,", "3", "-"]), lines("8080", "Lint, Tests", "(not answered)"));
    assert.equal(await answered(["-", "types", "Big Ben"]), lines("(not answered)", "Types", "Big Ben"));
    assert.equal(await answered(["Do as you think best"]), "Do as you think best");

    const { card } = await client.use("ask", { questions: QUESTIONS });
    assert.deepEqual(
      (await host.inbox()).map(({ title }) => title),
      ["Which port? (and 2 more)"],
    );
    for (const [typed, fault] of [
      [["1", "2"], /has 3 questions, not 2/],
      [["1,2", "-", "-"], /question 1: this card takes one option/],
      [["-", "4", "-"], /question 2: there is no option 4/],
      [["-", "-", "-"], /at least one/],
    ])
      await assert.rejects(host.call("inbox.answer", { card, typed }), fault);
    assert.match((await client.call("ask", { question: "A?", questions: QUESTIONS })).text, /^questions: /);
  });

  it("can be open at once, keep their numbers, and be withdrawn by their asker alone", async () => {
    const host = await startTestHost();
    const [client, other] = [await host.mcp("Builder"), await host.mcp("Other")];
    const ask = async (question: string) => (await client.use("ask", { question, options: ["A", "B", "C"] })).card;
    const answer = async (...typed: string[]) => {
      const { card } = await host.call("inbox.answer", { card: "Builder (MCP)", typed });
      return [card.title, card.answer.choices];
    };
    const [, second] = [await ask("One?"), await ask("Two?"), await ask("Three?")];
    await assert.rejects(answer("2"), /several open questions/);
    assert.deepEqual(await answer("3", "1,2"), ["Three?", [1, 2]]);
    assert.match((await other.call("cancel", { id: second, why: "Mine now" })).text, /you have nothing with the id/);
    assert.match((await client.call("cancel", { id: second })).text, /^why: /);
    await client.use("cancel", { id: second, why: "It is in the README." });
    const { actor, reason } = (await host.ledger()).at(-1);
    assert.deepEqual([actor, reason], ["Builder (MCP)", "It is in the README."]);
    assert.deepEqual(await answer("1", "3"), ["One?", [3]]);
    await ask("Alone?");
    assert.deepEqual(await answer("1", "3"), ["Alone?", [1, 3]]);
  });
});

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { DAY_MS } from "../../../src/overseer/base/clock";
import { homePaths } from "../../../src/overseer/base/home";
import { Cards } from "../../../src/overseer/inbox/cards";
import { Ledger } from "../../../src/overseer/ledger/ledger";
import { FINISHED_TURN } from "../../../src/overseer/sessions/questions";
import { addLedgerRows } from "../../support/large-board";
import { startTestHost } from "../../support/test-host";
import { addTurn } from "../../support/usage-rows";
import { withStore } from "../../support/with-store";

describe("the board's records", () => {
  it("searches the ledger and its archive a bounded step at a time", async () => {
    const host = await startTestHost();
    await withStore(host, (store) => addLedgerRows(store, 2500, host.clock.now()));
    await host.call("agents.create", { name: "Writer", purpose: "Write" });
    assert.ok(readdirSync(homePaths(host.home).archive("ledger")).some((name) => name.endsWith(".rows")));

    const first = await host.call("ledger.list", { search: "NOTE 12. routine", limit: 3 });
    assert.deepEqual(
      first.items.map(({ summary }) => summary),
      ["Note 2412.", "Note 2112.", "Note 1812."],
    );
    const search = (after) => host.call("ledger.list", { search: "routine 312.", after });
    const recent = await search(undefined);
    assert.deepEqual([recent.items, recent.next, recent.newest], [[], 502, 2501]);
    const archived = await search(recent.next);
    assert.deepEqual([archived.items.map(({ summary }) => summary), archived.next], [["Note 312."], null]);
    const changes = await host.call("ledger.list", { kind: "changes", search: "you", limit: 1 });
    assert.equal(changes.items[0].action, "agent.created");
    assert.deepEqual((await host.call("ledger.list", { agent: "Writer" })).items, changes.items);
  });

  it("counts as saved only what an overseer settled for good", async () => {
    const host = await startTestHost();
    await withStore(host, (store) => {
      const cards = new Cards(store, host.clock, new Ledger(store, host.clock), () => ({}));
      function answered(by: string, topic = "ask") {
        const card = cards.raise({
          kind: "question",
          topic,
          title: "Tabs?",
          source: "a",
          hold: { holder: "global", forMs: 1000 },
        });
        cards.answer(card, { choices: [], words: "Yes" }, by);
        return cards.get(card.id);
      }
      answered("global");
      host.clock.jump(6 * DAY_MS);
      answered("global");
      host.clock.jump(DAY_MS);
      answered("global");
      answered("person");
      answered("global", FINISHED_TURN);
      cards.reopen(answered("global"), "It did not arrive.");
    });
    const { today, week } = await host.call("board.saved", {});
    assert.deepEqual([today, week.answered], [{ answered: 1, silenced: 0, merged: 0 }, 2]);
    await host.call("agents.create", { name: "Writer", purpose: "Write" });
    assert.equal((await host.call("board.saved", { agent: "Writer" })).week.answered, 0);
  });

  it("sums spending by day against each budget and ceiling, archived days and unknown costs included", async () => {
    const host = await startTestHost();
    const { id: lead } = await host.call("agents.create", { name: "Lead", purpose: "Lead", budget: 5 });
    await host.call("agents.set", { agent: "global", ceiling: 8 });
    await withStore(host, (store) => {
      const now = host.clock.now();
      addTurn(store, now - 40 * DAY_MS, lead, 99);
      store.run(
        `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2500)
         INSERT INTO usage (session_id, at, input_tokens, output_tokens, cached_tokens, cost_usd, agent_id)
         SELECT 'gone', ?, 1, 1, 0, 0.001, ? FROM n`,
        [now - 20 * DAY_MS, lead],
      );
      addTurn(store, now, "global", 1, { overseerId: "global" });
      for (const cost of [2, null]) addTurn(store, now, lead, cost, { overseerId: "global" });
      addTurn(store, now, "agent-deleted", 4);
    });
    assert.ok(readdirSync(homePaths(host.home).archive("usage")).some((name) => name.endsWith(".rows")));

    const { days, total, budgets } = await host.call("spend.history", { days: 30 });
    assert.deepEqual([days.length, total[9].dollars, total[9].turns], [30, 2.5, 2500]);
    assert.equal(total.filter(({ turns }) => turns > 0).length, 2);
    assert.deepEqual(total[29], { dollars: 7, tokens: 400, turns: 4, unpricedTurns: 1 });
    assert.deepEqual(
      budgets.map(({ name, caps, used, ceiling }) => [
        name,
        caps.dollars,
        used[29].dollars,
        ceiling?.dollars,
        ceiling?.used[29].dollars,
      ]),
      [
        ["global", 100, 1, 8, 3],
        ["Lead", 5, 2, undefined, undefined],
      ],
    );
    const own = await host.call("spend.history", { agent: "Lead" });
    assert.deepEqual([own.days.length, own.budgets.length, own.total.at(-1).dollars], [7, 1, 2]);
  });
});

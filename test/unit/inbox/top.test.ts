import assert from "node:assert/strict";
import { HOUR_MS, MINUTE_MS } from "../../../src/overseer/base/clock";
import { readingDeeds } from "../../../src/overseer/inbox/away-deeds";
import { addSessions } from "../../support/large-board";
import { addAlerts } from "../../support/large-inbox";
import { startTestHost } from "../../support/test-host";
import { withStore } from "../../support/with-store";

describe("what a window reads first", () => {
  it("counts and orders the cards as the whole listing does, with some held, snoozed and dismissed", async () => {
    const host = await startTestHost();
    const now = host.clock.now();
    await withStore(host, (store) => {
      addAlerts(store, 60, now);
      const set = (change: string, every: number) => store.run(`UPDATE cards SET ${change} WHERE seq % ${every} = 0`);
      set("kind = 'question'", 4);
      set("kind = 'report'", 9);
      set(`holder = 'global', held_until = ${now + MINUTE_MS}`, 7);
      set(`snoozed_until = ${now + HOUR_MS} - seq`, 10);
      set(`dismiss_at = ${now + MINUTE_MS}`, 12);
      set("status = 'dismissed'", 25);
    });
    const { items } = await host.call("inbox.list", { limit: 100 });
    const ids = items.map(({ id }) => id);
    const blocking = items.filter(({ kind }) => kind === "question").length;
    assert.ok(ids.length > 30 && ids.length < 50 && blocking > 0);
    assert.deepEqual(await host.call("inbox.counts", {}), { total: ids.length, blocking, travelling: 0 });

    const [outline, top] = [await host.call("inbox.outline", {}), await host.call("inbox.top", {})];
    const cardsOf = ({ sections }) => sections.flatMap(({ cards }) => cards);
    assert.deepEqual([cardsOf(outline), cardsOf(top)], [ids, ids.slice(0, 30)]);
    assert.deepEqual(top.items.map(({ id }) => id).sort(), ids.slice(0, 30).sort());
    assert.deepEqual(
      top.sections.map(({ count }) => count),
      outline.sections.map(({ cards }) => cards.length),
    );
    assert.deepEqual([outline.snoozed, top.snoozed], [["card-40", "card-30", "card-20", "card-10"], 4]);
  });

  it("gives the board's first rows, and each group's whole count", async () => {
    const host = await startTestHost();
    await withStore(host, (store) => addSessions(store, 100, host.clock.now()));
    const [outline, top] = [await host.call("board.outline", {}), await host.call("board.top", {})];
    const idsOf = ({ groups }) => groups.flatMap(({ ids }) => ids);
    assert.deepEqual(idsOf(outline).slice(0, 2), ["session-100", "session-50"]);
    assert.deepEqual([idsOf(top), top.rows], [idsOf(outline).slice(0, 30), outline.rows]);
    assert.deepEqual(
      top.groups.map(({ count }) => count),
      [0, 0, 0, 2, 99],
    );
  });

  it("reads only the ledger's new rows for an absence, unless its last row was undone", () => {
    const rows = Array.from({ length: 1000 }, (_, at) => ({ seq: at + 1, at: at + 1, isDeed: at % 100 === 0 }));
    let read = 0;
    function page({ before = Infinity, limit }) {
      const found = rows.filter(({ seq }) => seq < before).slice(-limit);
      read += found.length;
      return found.reverse();
    }
    const deedsDuring = readingDeeds({ page } as never, (row) => row.isDeed);
    const since = (from: number) => deedsDuring({ from, to: 2000 }).rows.map(({ seq }) => seq);
    assert.deepEqual(since(750), [901, 801]);
    rows.push({ seq: 1001, at: 1001, isDeed: true });
    read = 0;
    assert.deepEqual([since(750), read < 50], [[1001, 901, 801], true]);
    rows[1000] = { seq: 1001, at: 1002, isDeed: false };
    assert.deepEqual(
      [since(750), since(650)],
      [
        [901, 801],
        [901, 801, 701],
      ],
    );
  });
});

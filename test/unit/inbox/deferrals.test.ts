import assert from "node:assert/strict";
import { HOUR_MS, MINUTE_MS } from "../../../src/overseer/base/clock";
import { UNDO_WINDOW_MS } from "../../../src/overseer/inbox/deferrals";
import { startTestHost, type TestHost } from "../../support/test-host";
import { agentAt, idleProcess } from "../terminals/terminal-agent";

describe("putting a card off", () => {
  let host: TestHost;
  beforeEach(async () => {
    host = await startTestHost();
  });
  const alert = async (title: string, key?: string) => (await host.call("inbox.alert", { title, key })).id;
  const titles = async () => (await host.inbox()).map(({ title }) => title);

  it("keeps a snoozed card from the list, the counts and the notifications, through a restart, until its time", async () => {
    const { card } = await (await host.mcp()).use("ask", { question: "Which port?" });
    await host.call("inbox.snooze", { cards: [card], until: "1h" });
    await host.restart({ downForMs: 59 * MINUTE_MS });
    const window = await host.joinWindow();
    const announced = async () => (await host.call("windows.claimNotifications", { window: window.id })).cards.length;
    const { total, blocking } = await host.call("inbox.list", {});
    assert.deepEqual([total, blocking, await announced()], [0, 0, 0]);
    assert.deepEqual((await host.call("inbox.outline", {})).snoozed, [card]);
    assert.equal((await host.call("inbox.list", { snoozed: true })).items[0].id, card);

    window.events.length = 0;
    await host.advance(MINUTE_MS);
    assert.deepEqual(await titles(), ["Which port?"]);
    assert.ok(window.events.some((event) => event.type === "changed" && event.topics.includes("cards")));
    assert.equal(await announced(), 1);
  });

  it("ends a snooze when asked to, or when the card's words change, but not for a mere repeat", async () => {
    const cards = [await alert("Disk at 90%", "disk"), await alert("Slow build")];
    await host.call("inbox.snooze", { cards, until: "tomorrow 9am" });
    await alert("Disk at 90%", "disk");
    assert.deepEqual(await titles(), []);
    await alert("Disk at 99%", "disk");
    assert.deepEqual(await titles(), ["Disk at 99%"]);
    await host.call("inbox.restore", { cards });
    assert.deepEqual(await titles(), ["Disk at 99%", "Slow build"]);
  });

  it("refuses a time that it cannot use", async () => {
    const cards = [await alert("Look")];
    for (const [until, message] of [
      ["soon", /until: "soon" is not a length of time or a time/],
      ["0", /is not in the future/],
      ["2001-01-01 09:00", /is not in the future/],
      ["20w", /more than 90 days/],
    ] as const)
      await assert.rejects(host.call("inbox.snooze", { cards, until }), message);
    assert.deepEqual(await titles(), ["Look"]);
  });

  it("tells nobody of a dismissal while it can be undone, and restores the very same card", async () => {
    const agent = await agentAt(host, idleProcess().pid);
    await agent.endTurn("Tabs or spaces?");
    const [before, ledger] = [await host.inbox(), await host.ledger()];
    const cards = [before[0].id];
    await host.call("inbox.dismissSoon", { cards });
    await host.advance(UNDO_WINDOW_MS - 1);
    assert.deepEqual([await titles(), (await agent.session()).state], [[], "asking"]);
    await host.call("inbox.restore", { cards });
    await host.advance(MINUTE_MS);
    assert.deepEqual([await host.inbox(), await host.ledger()], [before, ledger]);

    await host.call("inbox.dismissSoon", { cards });
    await host.advance(UNDO_WINDOW_MS);
    assert.equal((await agent.session()).state, "idle");
    await assert.rejects(host.call("inbox.restore", { cards }), /already dismissed/);
  });

  it("loses no repeat to a dismissal, passes over settled cards, and dismisses though the clock is set back", async () => {
    const cards = [await alert("Disk full", "disk"), await alert("Settled"), await alert("Old news")];
    await host.call("inbox.dismiss", { card: cards[1] });
    assert.deepEqual((await host.call("inbox.dismissSoon", { cards })).cards, [cards[0], cards[2]]);
    host.clock.setBack(HOUR_MS);
    await alert("Disk full", "disk");
    assert.deepEqual(await titles(), ["Disk full"]);
    assert.equal((await host.call("inbox.get", { cards: [cards[2]] })).items[0].status, "dismissed");
  });
});

import assert from "node:assert/strict";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../src/overseer/base/clock";
import { localDay } from "../../src/overseer/spend/caps";
import { eventually } from "../support/eventually";
import type { Turn } from "../support/scripted-agent";
import { startTestHost, type TestHost } from "../support/test-host";

const agent = "global";

describe("spending", () => {
  let host: TestHost;
  let totalUsd: number;
  const send = (text: string) => host.call("agents.send", { agent, text });
  const set = (change: object) => host.call("agents.set", { agent, ...change });
  const cards = async () => (await host.inbox()).filter(({ topic }) => topic === "spend");
  const report = (turn: Turn, addedUsd: number) => {
    totalUsd += addedUsd;
    return turn.update({
      sessionUpdate: "usage_update",
      used: 1,
      size: 9,
      cost: { amount: totalUsd, currency: "USD" },
    });
  };
  /** Spends what its latest message says. */
  const spender = (turn: Turn) => report(turn, Number(/spend ([\d.]+)$/.exec(turn.text)?.[1] ?? 0));
  async function spend(usd: number, state: string) {
    await send(`spend ${usd}`);
    return host.overseerIs(state);
  }

  beforeEach(async () => {
    host = await startTestHost();
    totalUsd = 0;
  });

  it("pauses at the budget with one alert, keeps messages, and carries on when it is raised or the day ends", async () => {
    const backend = await host.startOverseer(spender);
    await set({ budget: "$1" });
    await spend(0.6, "idle");
    const paused = await spend(0.4, "paused");
    assert.deepEqual([paused.condition, paused.today.costUsd], ["over-budget", 1]);
    assert.match(paused.detail, /^Paused because it has used its daily budget of \$1\. It carries on at midnight/);
    await host.call("inbox.dismiss", { card: (await cards())[0].id });

    await send("spend 0.5");
    await (await host.mcp()).use("ask", { question: "Tabs or spaces?" });
    const [question, ...others] = await host.inbox();
    assert.deepEqual([question.title, others], ["Tabs or spaces?", []]);
    assert.match(question.reason, /daily budget/);
    await host.restart();
    assert.deepEqual([await cards(), backend.turns.length], [[], 2]);

    await set({ budget: "1.50" });
    await eventually(async () => assert.match((await cards())[0].body, /budget of \$1\.50/));
    assert.match(backend.turns[2].text, /spend 0.5$/);

    await send("spend 0.1");
    await host.jump(localDay(host.clock.now()).end - host.clock.now() - 1);
    await host.overseerIs("paused");
    await host.advance(100);
    await eventually(async () => assert.equal((await host.overseerIs("idle")).today.costUsd, 0.1));
    assert.deepEqual(await cards(), []);
    const actions = (await host.ledger()).map(({ action }) => action).filter((action) => action.startsWith("spend."));
    assert.deepEqual(actions, ["spend.paused", "spend.resumed", "spend.paused", "spend.resumed"]);
  });

  it("caps uncached tokens and turns where the cost is unknown, and forgets a day that the clock ran ahead to", async () => {
    const usage = { inputTokens: 900, outputTokens: 100, cachedReadTokens: 50_000, totalTokens: 51_000 };
    await host.startOverseer(() => ({ usage }));
    await host.call("settings.set", { key: "tokens", value: "2k" });
    await spend(1, "idle");
    const { detail, today } = await spend(2, "paused");
    assert.deepEqual([/budget of 2k tokens/.test(detail), today.costUsd], [true, null]);
    assert.match((await set({ tokens: "1M", turns: 2 })).detail, /budget of 2 turns/);
    assert.deepEqual(
      (await cards()).map(({ body }) => /2 turns/.test(body)),
      [true],
    );
    await host.jump(-3 * DAY_MS);
    assert.equal((await host.call("agents.get", { agent })).today.turns, 0);
    await host.overseerIs("idle");
  });

  it("has no ceiling until one is set", async () => {
    await host.startOverseer(spender);
    assert.equal((await spend(3, "idle")).inForce.ceiling, null);
    await host.call("settings.set", { key: "ceiling", value: "$3" });
    assert.match((await host.overseerIs("paused")).detail, /ceiling of \$3 that global shares with its crews/);
    await host.call("settings.set", { key: "ceiling", value: "off" });
    await host.overseerIs("idle");
  });

  for (const [cap, stream] of [
    [{ budget: 1 }, (turn: Turn) => report(turn, 1.2)],
    [
      { tokens: "5k" },
      async (turn: Turn) => {
        for (const used of [20_000, 26_000]) await turn.update({ sessionUpdate: "usage_update", used, size: 99_000 });
      },
    ],
  ] as const) {
    it(`stops a turn at ${JSON.stringify(cap)}, and gives its message again when the cap is raised`, async () => {
      let hasStreamed = false;
      const backend = await host.startOverseer(async (turn) => {
        if (hasStreamed) return turn.say("Finished.");
        hasStreamed = true;
        await stream(turn);
        await turn.cancelled;
        return { stopReason: "cancelled" };
      });
      await set(cap);
      await send("Do the long job");
      await eventually(async () => {
        await host.advance(250);
        assert.equal((await host.call("agents.get", { agent })).state, "paused");
      });
      assert.match((await host.ledger()).find(({ action }) => action === "turn.cancelled").reason, /daily budget/);
      await set({ budget: null, tokens: null });
      await host.overseerIs("idle");
      assert.equal(backend.turns.length, 2);
      assert.match(backend.turns[1].text, /was interrupted[\s\S]*Do the long job/);
    });
  }

  it("trips the breaker on a spike, through restarts and days, until the person resumes", async () => {
    await host.startOverseer(spender);
    await spend(0.5, "idle");
    await host.jump(2 * HOUR_MS);
    await spend(2.5, "idle");
    await host.jump(5 * MINUTE_MS);
    const { condition, detail } = await spend(0.25, "paused");
    assert.equal(condition, "tripped");
    assert.match(detail, /used \$2\.75 in an hour, against a usual \$0\.50\. It stays paused until you resume it/);
    await host.restart({ downForMs: 2 * DAY_MS });
    await host.call("agents.start", { agent });
    await host.overseerIs("paused");
    await assert.rejects(host.agent.call("agents.resume", { agent }), { code: "forbidden" });

    await host.call("inbox.answer", { card: (await cards())[0].id, answer: "Resume" });
    await host.overseerIs("idle");
    await spend(9, "paused");
    await host.call("inbox.answer", { card: (await cards())[0].id, answer: "2" });
    await host.overseerIs("paused");
    await host.call("agents.resume", { agent });
    await spend(0.1, "idle");
    await assert.rejects(host.call("agents.resume", { agent }), /breaker has not tripped/);
  });
});

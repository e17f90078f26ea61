import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { setImmediate as nextTick } from "node:timers/promises";
import { Agents } from "../../../src/overseer/agents/agents";
import { collectPages } from "../../../src/overseer/api/paging";
import { HOUR_MS, MINUTE_MS } from "../../../src/overseer/base/clock";
import { homePaths } from "../../../src/overseer/base/home";
import { MIGRATIONS } from "../../../src/overseer/host/migrations";
import { Ledger } from "../../../src/overseer/ledger/ledger";
import { Keeper } from "../../../src/overseer/schedules/keeper";
import { Messages } from "../../../src/overseer/sessions/messages";
import { Sessions } from "../../../src/overseer/sessions/sessions";
import { Settings } from "../../../src/overseer/settings/settings";
import { systemDisk } from "../../../src/overseer/store/disk";
import { openStore } from "../../../src/overseer/store/open-store";
import { eventually } from "../../support/eventually";
import { FakeClock } from "../../support/fake-clock";
import { intercept } from "../../support/faulty-disk";
import { startTestHost } from "../../support/test-host";

describe("the keeper", () => {
  it("comes back at the earliest deadline or in 30 seconds, whichever step fails, until it is stopped", async () => {
    const clock = new FakeClock(0);
    const passes: number[] = [];
    const logged = new Set();
    const steps = {
      broken: () => assert.fail("No good"),
      timed: () => (passes.push(clock.now()) === 1 ? 5000 : undefined),
    };
    const keeper = new Keeper(steps, clock, (_level, message) => logged.add(message));
    await keeper.run();
    for (let second = 1; second <= 100; second++) {
      clock.advance(1000);
      await nextTick();
      if (second === 40) await keeper.stop();
    }
    assert.deepEqual(passes, [0, 5000, 35_000]);
    assert.deepEqual([...logged], [`The keeper's step "broken" failed: No good`]);
  });

  it("serves a flood of changes with one pass at each pace, and the last change with one more", async () => {
    const clock = new FakeClock(0);
    const seen: number[] = [];
    let changes = 0;
    const keeper = new Keeper({ look: () => void seen.push(changes) }, clock, assert.fail, 50);
    async function change(count: number) {
      for (let left = count; left > 0; left--) {
        changes++;
        void keeper.run();
        await nextTick();
        clock.advance(1);
      }
      clock.advance(50);
      await nextTick();
      assert.equal(seen.at(-1), changes);
      return seen.splice(0).length;
    }
    assert.equal(await change(20), 20);
    assert.ok([20, 21, 22].includes(await change(1000)));
    clock.setBack(HOUR_MS);
    assert.equal(await change(5), 1);
    clock.advance(2000);
    assert.equal(await change(20), 20);
    await keeper.stop();
  });

  it("rests in a flood even when a pass takes longer than its pace", async () => {
    const clock = new FakeClock(0);
    let passes = 0;
    function slow() {
      passes++;
      clock.advance(80);
    }
    const keeper = new Keeper({ slow }, clock, assert.fail, 50);
    for (let change = 0; change < 520; change++) {
      void keeper.run();
      await nextTick();
      clock.advance(1);
    }
    // A burst of 20, and then one for each 50 changes.
    assert.ok([30, 31].includes(passes), `${passes} passes`);
  });

  it("writes nothing to the journal for a quiet fleet", async () => {
    const written: string[] = [];
    const disk = intercept(systemDisk, (step) => {
      written.push(step.path);
      step.perform();
    });
    const host = await startTestHost({ disk });
    const overseer = await host.startOverseer();
    const window = await host.joinWindow();
    await (await host.mcp()).use("ask", { question: "Shall I push?" });
    await host.call("tasks.started", { name: "watch", source: "npm", pid: process.pid });
    window.events.length = 0;
    // The keys of the calls above are forgotten within two hours.
    host.clock.jump(2 * HOUR_MS);
    await host.settle();
    // The overseer is put to rest, and its process ends in its own time.
    await eventually(() => assert.match(JSON.stringify(window.events), /"runs"/));
    await host.call("windows.claimNotifications", { window: window.id });
    host.clock.jump(2 * HOUR_MS);
    await host.settle();

    assert.notEqual(written.splice(0).length, 0);
    await host.advance(HOUR_MS + MINUTE_MS);
    await window.report({ lookingAt: process.pid });
    await host.call("windows.claimNotifications", { window: window.id });
    for (const name of ["inbox.list", "sessions.list", "agents.list", "ledger.list"]) await host.call(name, {});
    assert.deepEqual([written, overseer.turns], [[], []]);
  });

  it("moves old ledger rows and messages out of the database, and they stay readable", async () => {
    const host = await startTestHost();
    await host.stop();
    const paths = homePaths(host.home);
    const store = await openStore({
      folder: paths.store,
      migrations: MIGRATIONS,
      disk: systemDisk,
      clock: host.clock,
      log() {},
    });
    const numbers = (count: number) => Array.from({ length: count }, (_, index) => `${index}`);
    const ledger = new Ledger(store, host.clock);
    const sessions = new Sessions(store, host.clock);
    const messages = new Messages({ store, clock: host.clock, sessions });
    const agents = new Agents(store, sessions, new Settings(store));
    store.transaction(() => {
      const { id } = agents.ensureSession(agents.get("global"));
      for (const summary of numbers(2600)) ledger.record({ actor: "person", action: "card.raised", summary });
      for (const text of numbers(1100)) messages.fromAgent(id, text);
    });
    await store.close();
    await host.restart();

    for (const table of ["ledger", "messages"]) assert.notDeepEqual(readdirSync(paths.archive(table)), []);
    const rows = await collectPages((page) => host.call("ledger.list", page));
    const chat = await collectPages((page) => host.call("agents.messages", { agent: "global", ...page }));
    assert.deepEqual(rows.map((row) => row.summary).reverse(), numbers(2600));
    assert.deepEqual(chat.map((message) => message.text).reverse(), numbers(1100));
  });
});

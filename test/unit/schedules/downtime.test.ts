import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { HOUR_MS, MINUTE_MS, SECOND_MS } from "../../../src/overseer/base/clock";
import { homePaths } from "../../../src/overseer/base/home";
import { startTestHost, type TestHost } from "../../support/test-host";

describe("downtime", () => {
  let host: TestHost;
  beforeEach(async () => {
    // With no window to start it, the overseer is meant to run and needs no process.
    host = await startTestHost({ kind: "window" });
    await host.scriptOverseer();
    await host.call("agents.start", { agent: "global" });
    await host.advance(5 * MINUTE_MS);
  });
  const when = (time: number) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

  async function assertTold(because: RegExp) {
    const [card, ...more] = await host.inbox();
    const now = host.clock.now();
    assert.deepEqual(
      [card.title, card.count, more],
      [`Work stopped from ${when(now - HOUR_MS)} to ${when(now)}`, 1, []],
    );
    assert.match(card.body, because);
  }

  it("is told with when and why after a stop", async () => {
    await host.stop("the last editor window was closed");
    await host.restart({ downForMs: HOUR_MS });
    await assertTold(/because the last editor window was closed/);
  });

  it("is told after a sleep", async () => {
    host.clock.jump(HOUR_MS);
    await assertTold(/the computer slept/);
  });

  it("is told after a crash, which leaves no last word", async () => {
    const { pulse } = homePaths(host.home);
    const lastPulse = readFileSync(pulse);
    await host.stop();
    writeFileSync(pulse, lastPulse);
    await host.restart({ downForMs: HOUR_MS });
    await assertTold(/ended without warning/);
  });

  it("is not told after a quick reload, a clock set back, or when nothing was meant to run", async () => {
    await host.restart({ downForMs: 20 * SECOND_MS });
    await host.restart({ downForMs: -HOUR_MS });
    await host.call("settings.set", { key: "paused", value: true });
    await host.restart({ downForMs: 5 * HOUR_MS });
    await host.call("settings.set", { key: "paused", value: false });
    await host.call("agents.stop", { agent: "global" });
    host.clock.jump(HOUR_MS);
    assert.deepEqual(await host.inbox(), []);
  });
});

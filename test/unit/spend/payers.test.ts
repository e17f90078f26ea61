import assert from "node:assert/strict";
import { MIGRATIONS } from "../../../src/overseer/host/migrations";
import { Sessions } from "../../../src/overseer/sessions/sessions";
import { Spending } from "../../../src/overseer/spend/spending";
import { Usage } from "../../../src/overseer/spend/usage";
import { systemDisk } from "../../../src/overseer/store/disk";
import { openStore } from "../../../src/overseer/store/open-store";
import { FakeClock } from "../../support/fake-clock";
import { scratchFolder } from "../../support/scratch";

const PAYERS = {
  overseer: { agentId: "overseer", overseerId: "overseer", isOwn: true },
  "its worker": { agentId: "overseer", overseerId: "overseer", isOwn: false },
  "its crew's lead": { agentId: "lead", overseerId: "overseer", isOwn: true },
  stranger: { agentId: "stranger", overseerId: null, isOwn: true },
};

describe("who pays for a turn", () => {
  it("counts a crew and a worker against the ceiling, a worker against the budget, and neither in the breaker", async () => {
    const clock = new FakeClock();
    const folder = scratchFolder("store");
    const store = await openStore({ folder, migrations: MIGRATIONS, disk: systemDisk, clock, log() {} });
    const sessions = new Sessions(store, clock);
    const sessionOf = (key) =>
      sessions.ensure({ origin: "managed", key, name: key, state: "idle", knownBy: "protocol" });
    const payerOf = ({ key }) => PAYERS[key];
    const caps = { budget: 40, tokens: 1e6, turns: 100, ceiling: 50 };
    const accountOf = (id) => ({ id, name: id, caps, hasBreaker: id === "overseer", session: undefined });
    const usage = new Usage({ store, clock, sessions, payerOf });
    const spending = new Spending({ store, clock, usage, payerOf, accountOf });
    function causesAfter(key: string, costUsd: number) {
      usage.record(sessionOf(key).id, { inputTokens: 1, outputTokens: 1, cachedTokens: 0, costUsd });
      return Object.keys(PAYERS).map((each) => spending.pauseOf(sessionOf(each))?.cause ?? "-");
    }

    assert.deepEqual(causesAfter("its worker", 20), ["-", "-", "-", "-"]);
    assert.deepEqual(causesAfter("its crew's lead", 29), ["-", "-", "-", "-"]);
    assert.deepEqual(causesAfter("overseer", 1), ["ceiling", "ceiling", "ceiling", "-"]);
    assert.deepEqual(causesAfter("its worker", 19), ["budget", "budget", "ceiling", "-"]);
    await store.close();
  });
});

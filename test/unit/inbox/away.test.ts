import assert from "node:assert/strict";
import { HOUR_MS, MINUTE_MS } from "../../../src/overseer/base/clock";
import { Ledger } from "../../../src/overseer/ledger/ledger";
import { startTestHost } from "../../support/test-host";
import { withStore } from "../../support/with-store";

describe("while you were away", () => {
  it("sums up one absence, keeps it on the person's return, and drops it once it is read", async () => {
    const host = await startTestHost();
    const summary = async () => (await host.call("inbox.away", {})).summary;
    const happen = (...deeds: [actor: string, action: string, detail?: string][]) =>
      withStore(host, (store) => {
        const ledger = new Ledger(store, host.clock);
        for (const [actor, action, detail] of deeds) ledger.record({ actor, action, summary: "It", detail });
        for (const cost of [0.25, null])
          store.run(
            "INSERT INTO usage (session_id, at, input_tokens, output_tokens, cached_tokens, cost_usd) VALUES ('s', ?, 90, 10, 0, ?)",
            [host.clock.now(), cost],
          );
      });
    await happen(["global", "card.answered"]);
    await host.call("inbox.visit", { hasRead: true });
    await host.jump(MINUTE_MS);
    await happen(
      ["global", "card.answered"],
      ["person", "card.answered"],
      ["global", "card.silenced"],
      ["global", "card.merged"],
      ["keeper", "audit.passed", "Verified: make passed, with 1 changed file."],
      ["keeper", "audit.passed", "The static checks passed on 1 changed file."],
    );
    assert.equal(await summary(), null);

    await host.jump(HOUR_MS);
    await host.call("inbox.visit", {});
    await host.jump(MINUTE_MS);
    await happen(["global", "card.silenced"]);
    const { answered, silenced, verified, rejected, spent } = await summary();
    assert.deepEqual([answered.count, silenced.count, verified.count, rejected.count], [1, 2, 1, 0]);
    assert.deepEqual(spent, { dollars: 0.25, tokens: 200, turns: 2, unpricedTurns: 1 });
    await host.call("inbox.visit", { hasRead: true });
    assert.equal(await summary(), null);
  });
});

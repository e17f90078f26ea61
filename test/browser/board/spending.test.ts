import assert from "node:assert/strict";
import { DAY_MS } from "../../../src/overseer/base/clock";
import { Sessions } from "../../../src/overseer/sessions/sessions";
import { assertAccessible } from "../../rig/accessibility";
import { openPanel } from "../../rig/panel-page";
import { startTestHost } from "../../support/test-host";
import { addTurn } from "../../support/usage-rows";
import { withStore } from "../../support/with-store";

const words = (text: string) => text.replace(/\s+/g, " ").trim();

describe("the hub's spending charts and an agent's board", () => {
  it("charts each day against the budgets and the ceiling, and keeps an agent's board to its own", async () => {
    const host = await startTestHost();
    const { id } = await host.call("agents.create", { name: "Deps", purpose: "Update", turns: 2 });
    await host.call("agents.set", { agent: "global", budget: 4, ceiling: 6 });
    await withStore(host, (store) => {
      const now = host.clock.now();
      addTurn(store, now - DAY_MS, "global", 4.5, { overseerId: "global" });
      addTurn(store, now, "global", 1.25, { overseerId: "global" });
      for (const cost of [null, null]) addTurn(store, now, id, cost);
      const add = (name, more) =>
        new Sessions(store, host.clock).ensure({ key: name, name, state: "ended", knownBy: "protocol", ...more });
      add("its worker", { origin: "managed", startedBy: id });
      add("stranger", { origin: "client" });
    });
    const panel = await openPanel(host, "hub");
    const { page, button, reveal } = panel;
    await button(/^Fleet/).click();
    await page.getByRole("tab", { name: "Spending" }).click();

    const spending = page.getByRole("region", { name: "Spending" });
    const [overseer, deps] = ["global", "Deps"].map((name) => spending.getByRole("region", { name }));
    assert.match(words(await deps.innerText()), /Cost today unknown of \$100.00 .* Turns today 2 of 2 reached$/);
    await spending.getByText("In 7 days: $5.75 + unknown", { exact: true }).waitFor();
    assert.match(words(await overseer.innerText()), /with its crews \$1.25 of \$6.00$/);
    await button("Cost in 7 days: $5.75", overseer).click();
    await overseer.getByText("Show as a table").first().click();
    const [, today, yesterday] = (await overseer.getByRole("row").allInnerTexts()).map(words);
    assert.equal(today, "Today $1.25 100 1");
    assert.match(yesterday, /\(limit reached\) \$4.50 100 1$/);
    await assertAccessible(panel);

    await button("Tokens").click();
    await button("30 days").click();
    await button("Tokens in 30 days: 200", deps).waitFor();
    await host.call("agents.set", { agent: "Deps", turns: 5 });
    await deps.getByText("of 5", { exact: true }).waitFor();

    reveal({ agent: "Deps", tab: "Board" });
    await button(/^its worker .* Works for Deps/).waitFor();
    assert.equal(await page.getByText("stranger").count(), 0);
  });
});

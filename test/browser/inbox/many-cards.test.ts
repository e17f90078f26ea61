import assert from "node:assert/strict";
import { openPanel } from "../../rig/panel-page";
import { addAlerts } from "../../support/large-inbox";
import { startTestHost } from "../../support/test-host";
import { withStore } from "../../support/with-store";

describe("an inbox of 10,000 cards", () => {
  it("fetches and draws only those near the ones in sight, and goes straight to any", async () => {
    const host = await startTestHost();
    await withStore(host, (store) => addAlerts(store, 10_000, host.clock.now()));
    const { page, reveal, interceptCalls } = await openPanel(host, "inbox");
    const card = (name: string) => page.getByRole("article", { name, exact: true });
    await card("Alert 1").waitFor();
    const fetched = new Set<string>();
    interceptCalls((name, input, proceed) => {
      if (name === "inbox.get") for (const id of (input as { cards: string[] }).cards) fetched.add(id);
      return proceed();
    });

    await page.keyboard.press("End");
    await card("Alert 10000").waitFor();
    await page.getByTitle("Alert 9995").waitFor();
    reveal({ card: "card-5000" });
    await card("Alert 5000").waitFor();
    await page.getByTitle("Alert 5001").waitFor();
    assert.ok((await page.getByRole("listitem").count()) < 50);
    assert.ok(fetched.size < 500, `${fetched.size} cards were fetched`);
    await page.keyboard.press("Control+a");
    await page.getByText("10,000 cards selected").waitFor();
  });
});

import assert from "node:assert/strict";
import { assertAccessible } from "../../rig/accessibility";
import { openPanel } from "../../rig/panel-page";
import { eventually } from "../../support/eventually";
import { addLedgerRows, addSessions } from "../../support/large-board";
import { startTestHost } from "../../support/test-host";
import { withStore } from "../../support/with-store";

const MOST_DRAWN = 40;

describe("the board's long lists", () => {
  it("draws and fetches only the sessions near those in sight, and reaches any by keyboard, search or name", async () => {
    const host = await startTestHost();
    await withStore(host, (store) => addSessions(store, 10_000, host.clock.now()));
    const { page, button, reveal, interceptCalls } = await openPanel(host, "board");
    const fetched = new Set();
    interceptCalls((name, input, proceed) => {
      if (name === "board.rows") for (const id of input.ids) fetched.add(id);
      return proceed();
    });
    const hasKeyboard = (name: RegExp) => button(name).and(page.locator(":focus")).waitFor();

    await button("Idle 200").focus();
    await page.keyboard.press("ArrowDown");
    await hasKeyboard(/^helper 10000 /);
    await page.keyboard.press("End");
    await hasKeyboard(/^helper 1 /);
    await page.keyboard.press("k");
    await hasKeyboard(/^helper 2 /);
    reveal({ session: "session-4321" });
    await hasKeyboard(/^helper 4321 /);
    await page.getByText("Its state is known from its protocol.").waitFor();
    assert.ok((await page.getByRole("listitem").count()) < MOST_DRAWN);
    assert.ok(fetched.size < 600, `${fetched.size} rows were fetched`);

    await page.keyboard.press("Home");
    await hasKeyboard(/^Idle 200$/);
    await page.keyboard.press("Enter");
    await button("Off or ended 9,801").waitFor();
    await page.getByRole("searchbox").fill("ticket 7750");
    await button("Idle 1").waitFor();
    await button(/^helper 7750 /).waitFor();
    await page.getByRole("searchbox").fill("no such thing");
    await page.getByText("No session matches").waitFor();
  });

  it("pages through the ledger, keeps the reader's place as rows arrive, and searches its archive", async () => {
    const host = await startTestHost();
    await withStore(host, (store) => addLedgerRows(store, 2600, host.clock.now()));
    const panel = await openPanel(host, "board", { focus: { tab: "Ledger" } });
    const { page } = panel;
    const ledger = page.getByRole("region", { name: "Ledger" });
    await page.getByRole("searchbox", { name: "Search the ledger" }).waitFor();
    await ledger.getByText("Note 2600.").click();
    await page.keyboard.press("End");
    await ledger.getByText("Note 2500.").waitFor();
    assert.ok((await ledger.getByRole("listitem").count()) < MOST_DRAWN);

    const place = async () => Math.round((await ledger.getByText("Note 2502.").boundingBox()).y);
    const row = ledger.getByRole("listitem").filter({ hasText: "Note 2502." });
    const before = await place();
    await host.call("inbox.alert", { title: "The disk is filling" });
    await eventually(async () => assert.equal(await row.getAttribute("aria-posinset"), "100"));
    await eventually(async () => assert.equal(await place(), before));

    await page.getByRole("searchbox").fill("routine note 303.");
    await ledger.getByText("Note 303.").waitFor();
    assert.equal(await ledger.getByRole("listitem").count(), 1);
    await assertAccessible(panel);
    await page.getByRole("combobox", { name: "Kind" }).selectOption("All cards");
    await ledger.getByText("Nothing matches").waitFor();
    await page.getByRole("searchbox").fill("");
    await ledger.getByText("The disk is filling").waitFor();
  });
});

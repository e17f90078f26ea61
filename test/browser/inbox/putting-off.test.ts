import assert from "node:assert/strict";
import { HOUR_MS } from "../../../src/overseer/base/clock";
import { UNDO_WINDOW_MS } from "../../../src/overseer/inbox/deferrals";
import { cardRow } from "../../rig/inbox-page";
import { startInbox } from "./support";

describe("putting cards off in the inbox", () => {
  it("dismisses with undo, which brings back the card and its draft", async () => {
    const { host, page, ask, alert, press, card, answerBox, inboxHas, statusOf } = await startInbox();
    const id = await ask("Which name?");
    await alert("Slow build");
    await cardRow(page, "Slow build").waitFor();
    await answerBox("Which name?").fill("Ada");
    await press("Escape", "e");
    await card("Slow build").waitFor();
    await press("e");
    await page.getByText("Nothing needs you").waitFor();
    await inboxHas();
    await press("z");
    await card("Slow build").waitFor();
    await press("Control+z");
    assert.equal(await answerBox("Which name?").inputValue(), "Ada");
    await inboxHas("Which name?", "Slow build");

    await press("Delete");
    await page.getByText("Dismissed “Which name?”.").waitFor();
    await host.advance(UNDO_WINDOW_MS);
    assert.equal(await statusOf(id), "dismissed");
    await press("z");
    await page.getByRole("alert").getByText("was already dismissed").waitFor();
  });

  it("snoozes one card or all, shows them, and gives them back on demand or in time", async () => {
    const { host, page, alert, askToUse, press, card, button, inboxHas } = await startInbox();
    await alert("Slow build");
    await card("Slow build").waitFor();
    await press("s");
    await page.getByRole("dialog").waitFor();
    await press("6");
    await page.keyboard.type("soon\n");
    await page.getByRole("alert").getByText('"soon" is not a length of time').waitFor();
    await page.getByLabel("Another time").fill("2d");
    await press("Enter");
    await page.getByText("Nothing needs you").waitFor();
    await press("v");
    await page.getByText(/^Snoozed until Jan 9/).waitFor();
    await press("u");
    await page.getByText("Nothing is snoozed").waitFor();
    await press("v");

    await askToUse("Bash", { command: "make" });
    await cardRow(page, "Allow Bash").waitFor();
    await press("Control+a");
    await page.getByText("2 cards selected").waitFor();
    assert.equal(await button("Allow").count(), 0);
    await button("Snooze").click();
    await button(/^1 hour/).click();
    await button("Snoozed 2").waitFor();
    await inboxHas();
    await host.jump(HOUR_MS);
    await card("Allow Bash: make").waitFor();
    await inboxHas("Allow Bash: make", "Slow build");
  });
});

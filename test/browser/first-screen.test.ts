import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { Ledger } from "../../src/overseer/ledger/ledger";
import { THEME_NAMES } from "../rig/editor-themes";
import { openPanel } from "../rig/panel-page";
import { gate } from "../support/gate";
import { addSessions } from "../support/large-board";
import { addAlerts } from "../support/large-inbox";
import { scratchFolder } from "../support/scratch";
import { startTestHost } from "../support/test-host";
import { withStore } from "../support/with-store";

const PARTS = "h1, h2, .segments, .away, .search-box, .inbox-row-title, .board-row, .row-title, .inbox-footer";

/** The words and the place of each part that is in sight, beside the open card. */
const layoutOf = (page: Page) =>
  page.locator(PARTS).evaluateAll((parts) =>
    parts.flatMap((part) => {
      const { x, y, width, height } = part.getBoundingClientRect();
      const list = part.closest(".virtual-list")?.getBoundingClientRect();
      const isOutside = y >= (list?.bottom ?? innerHeight) || part.closest(".inbox-pane, .board-aside");
      return isOutside ? [] : [{ text: part.textContent, box: [x, y, width, height] }];
    }),
  );

/** The colours of each kind of control, beside those that the theme names for it. */
function controlColours() {
  const [box, probe] = ["vscode-checkbox", "div"].map((tag) => document.body.appendChild(document.createElement(tag)));
  const inBox = (part: string) => box.shadowRoot.querySelector(part);
  const [primary, secondary] = ["primary", "secondary"].map((look) => document.querySelector(`[data-look="${look}"]`));
  const colours = [
    [primary, "color", "button-foreground"],
    [primary, "backgroundColor", "button-background"],
    [secondary, "color", "button-secondaryForeground"],
    [secondary, "backgroundColor", "button-secondaryBackground"],
    [inBox(".label"), "color", "foreground"],
    [inBox(".control"), "backgroundColor", "checkbox-background"],
    [inBox(".control"), "borderTopColor", "checkbox-border"],
  ] as const;
  const [shown, wanted] = [{}, {}];
  for (const [element, property, name] of colours) {
    probe.style.color = `var(--vscode-${name}, transparent)`;
    wanted[name] = getComputedStyle(probe).color;
    shown[name] = getComputedStyle(element)[property];
  }
  for (const added of [box, probe]) added.remove();
  return { shown, wanted };
}

describe("a panel's first screen", () => {
  for (const [kind, width, firstRow, whole] of [
    ["inbox", 1100, "Alert 1", ".inbox-pane .card"],
    ["inbox", 500, "Alert 1", ".inbox-pane .card"],
    ["board", 1100, "helper 100", ".board-latest li"],
    ["board", 500, "helper 100", '[aria-setsize="103"]'],
  ] as const) {
    it(`shows the ${kind}'s rows at ${width} px before its bundle loads, where the bundle then draws them`, async () => {
      const host = await startTestHost();
      await withStore(host, (store) => {
        addSessions(store, 100, host.clock.now());
        addAlerts(store, 100, host.clock.now());
        new Ledger(store, host.clock).record({ actor: "global", action: "card.silenced", summary: "It" });
      });
      const away = await host.call("inbox.away", {});
      const [bundle, calls] = [gate(), gate()];
      const { page, interceptCalls, sendOpening } = await openPanel(host, kind, { width, withOpening: bundle.opened });
      // An opening leaves out a summary that is slow to come.
      interceptCalls(async (name, _input, proceed) => (name === "inbox.away" ? away : proceed()));
      await sendOpening();
      await page.locator("#root[inert]").getByText(firstRow, { exact: true }).waitFor();
      const first = await layoutOf(page);
      assert.ok(first.length > 8);

      async function assertUnmoved() {
        await page.evaluate(() => document.fonts.ready.then(() => new Promise(requestAnimationFrame)));
        const now = await layoutOf(page);
        assert.deepEqual(
          now.map(({ text }) => text),
          first.map(({ text }) => text),
        );
        const moved = now.filter(({ box }, at) => box.some((edge, side) => Math.abs(edge - first[at].box[side]) > 1));
        assert.deepEqual(moved, [], JSON.stringify([moved[0], first[now.indexOf(moved[0])]]));
      }
      interceptCalls((_name, _input, proceed) => calls.opened.then(proceed));
      bundle.open();
      await page.locator("#root:not([inert])").getByText(firstRow, { exact: true }).waitFor();
      await assertUnmoved();
      calls.open();
      await page.locator(whole).first().waitFor();
      await assertUnmoved();
    });
  }

  it("gives the controls of a bundle that comes late the theme's colours, at once and after each change", async () => {
    const host = await startTestHost();
    const asker = await host.mcp("Test client", { "overseer-folder": scratchFolder("workspace") });
    await asker.use("ask", { question: "Which store?", options: ["Redis", "SQLite"] });
    const bundle = gate();
    const { page, button, sendOpening, setTheme } = await openPanel(host, "inbox", {
      theme: "light",
      withOpening: bundle.opened,
    });
    await sendOpening();
    bundle.open();
    await button(/Redis/).waitFor();
    for (const theme of [undefined, ...THEME_NAMES]) {
      if (theme) await setTheme(theme);
      const { shown, wanted } = await page.evaluate(controlColours);
      assert.deepEqual(shown, wanted, theme);
    }
  });

  it("keeps the card that the person picks before all are listed, and loads with no opening too", async () => {
    const host = await startTestHost();
    await withStore(host, (store) => addAlerts(store, 100, host.clock.now()));
    const [bundle, calls] = [gate(), gate()];
    const { page, button, interceptCalls, reopen, sendOpening } = await openPanel(host, "inbox", {
      withOpening: bundle.opened,
    });
    await sendOpening();
    interceptCalls((_name, _input, proceed) => calls.opened.then(proceed));
    bundle.open();
    await button(/^Alert 3 /).click();
    calls.open();
    await page.locator('[data-seen="true"]').getByRole("article", { name: "Alert 3", exact: true }).waitFor();
    await reopen();
    await page.getByRole("article", { name: "Alert 1", exact: true }).waitFor();
  });
});

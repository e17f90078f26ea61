import { join } from "node:path";
import type { BrowserContext, Page } from "playwright-core";
import { REPOSITORY } from "../../scripts/commands.mjs";
import { eventually } from "../support/eventually";
import { TerminalPanel } from "./terminal-panel";
import { setFocused } from "./window-focus";

const LOAD_LIMIT_MS = 90_000;

export const THEMES = {
  light: { label: "Light Modern", selector: ".monaco-workbench.vs" },
  dark: { label: "Dark Modern", selector: ".monaco-workbench.vs-dark" },
  "high-contrast": { label: "Dark High Contrast", selector: ".monaco-workbench.hc-black" },
  "high-contrast-light": { label: "Light High Contrast", selector: ".monaco-workbench.hc-light" },
};

/** One editor window, driven as a person would. Whatever returns a locator waits only when it is used. */
export class EditorWindow {
  readonly terminal: TerminalPanel;

  private constructor(readonly page: Page) {
    this.terminal = new TerminalPanel(page, (title) => this.runCommand(title));
  }

  static async open(context: BrowserContext, url: string) {
    for (const other of context.pages()) await setFocused(other, false);
    const window = new EditorWindow(await context.newPage());
    await window.page.goto(url, { timeout: LOAD_LIMIT_MS });
    await window.waitUntilLoaded();
    return window;
  }

  async reload() {
    const loaded = this.page.waitForEvent("load", { timeout: LOAD_LIMIT_MS });
    await Promise.all([loaded, this.runCommand("Developer: Reload Window")]);
    await this.waitUntilLoaded();
  }

  /** Leaves the page first, so that the editor says goodbye. Otherwise its extension host waits hours for it. */
  async close() {
    await this.page.goto("about:blank");
    await this.page.close();
  }

  /** Makes this the only window whose `vscode.window.state.focused` is true. */
  async focus() {
    for (const other of this.page.context().pages()) if (other !== this.page) await setFocused(other, false);
    await setFocused(this.page, true);
  }

  /** The person turns to another program. */
  blur() {
    return setFocused(this.page, false);
  }

  /** Runs a command by its whole title in the palette, such as "Overseer: Open Inbox". */
  runCommand(title: string) {
    return this.quickOpen(`>${title}`, title);
  }

  /** Opens a file by its absolute path, which unlike a search works without ripgrep. */
  async openFile(path: string) {
    const name = path.split("/").at(-1) ?? path;
    await this.quickOpen(path, name);
    await this.page.locator(".editor-group-container.active .tab.active", { hasText: name }).waitFor();
  }

  /** Chooses the row with exactly this label in the quick pick that is showing. */
  async pick(label: string) {
    await this.quickPickRow(label).click();
  }

  /** Presses a button of the modal dialog that is showing. */
  async confirm(name: string) {
    await this.page.locator(".monaco-dialog-box").getByRole("button", { name, exact: true }).click();
  }

  /** Fills the input box that is showing, and accepts it. */
  async enter(text: string) {
    await this.quickInput().fill(text);
    await this.quickInput().press("Enter");
  }

  async setTheme(theme: keyof typeof THEMES) {
    const { label, selector } = THEMES[theme];
    await this.runCommand("Preferences: Color Theme");
    await this.page.locator('.quick-input-widget input[placeholder*="Theme"]').fill(label);
    await this.pick(label);
    await this.page.locator(selector).waitFor();
  }

  /** Shows an activity-bar container. A badge blocks clicks on the link itself, and a second click would hide it. */
  async openContainer(title: string) {
    const item = this.page.locator(`.activitybar .action-item:has(a[aria-label^=${JSON.stringify(title)}])`);
    if ((await item.getAttribute("aria-expanded")) !== "true") await item.click();
    await item.and(this.page.locator('[aria-expanded="true"]')).waitFor();
  }

  /** A side-bar view by its name, with its header, welcome text and rows. */
  view(name: string) {
    const header = this.page.locator(`.pane-header[aria-label^=${JSON.stringify(name)}]`);
    return this.page.locator(".sidebar .pane").filter({ has: header });
  }

  treeRows(viewName: string) {
    return this.view(viewName).locator(".monaco-list-row");
  }

  /** One of Overseer's status bar items, by the id that it was created with. */
  statusBarItem(id: string) {
    return this.page.locator(`.statusbar [id="overseer.overseer.${id}"]`);
  }

  /** The page inside the webview panel that is showing. */
  webview() {
    return this.page.locator("iframe.webview.ready:visible").contentFrame().frameLocator("#active-frame");
  }

  /** The notifications that are showing as toasts. */
  notifications() {
    return this.page.locator(".notifications-toasts .notification-list-item");
  }

  async screenshot(name: string) {
    await this.page.screenshot({ path: join(REPOSITORY, "out", "screenshots", `${name}.png`) });
  }

  /** The list is made when it opens, so it is opened again until a late extension's entry is in it. */
  private async quickOpen(query: string, label: string) {
    const row = this.quickPickRow(label);
    let tries = 0;
    await eventually(async () => {
      if (tries++ > 0 && (await this.quickInput().isVisible())) await this.quickInput().press("Escape");
      await this.page.keyboard.press("F1");
      await this.quickInput().fill(query, { timeout: 2_000 });
      await row.waitFor({ timeout: 3_000 });
    }, 45_000);
    await row.click();
  }

  private quickInput() {
    return this.page.locator(".quick-input-widget .quick-input-box input");
  }

  private quickPickRow(label: string) {
    const name = this.page.locator(".label-name").filter({ hasText: new RegExp(`^\\s*${escapeRegExp(label)}$`) });
    return this.page.locator(".quick-input-list .monaco-list-row:visible").filter({ has: name }).first();
  }

  /** Until the workbench has restored its layout, it may take the keyboard from whatever we opened. */
  private async waitUntilLoaded() {
    const isRestored = () => performance.getEntriesByName("code/didStartWorkbench").length > 0;
    await this.page.waitForFunction(isRestored, undefined, { timeout: LOAD_LIMIT_MS, polling: 100 });
  }
}

function escapeRegExp(text: string) {
  return text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
}

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { eventually } from "../support/eventually";

/** The terminal that a window is showing. */
export class TerminalPanel {
  constructor(
    private readonly page: Page,
    private readonly runCommand: (title: string) => Promise<void>,
  ) {}

  /** Opens a new terminal and waits for its shell's prompt. */
  async open() {
    // The terminal that was showing has a prompt too, so it is marked to tell them apart.
    await this.page.locator(".xterm").evaluateAll((all) => {
      for (const element of all) element.setAttribute("data-older", "");
    });
    await this.runCommand("Terminal: Create New Terminal");
    await this.page.locator(".terminal-wrapper.active .xterm:not([data-older])").waitFor();
    await this.waitForText(/[$#]$/);
  }

  /** Types without pressing Enter. */
  async type(text: string) {
    await this.input().pressSequentially(text);
  }

  /** Presses a key by its Playwright name, such as "Enter", "Escape" or "Control+C". */
  async press(key: string) {
    await this.input().press(key);
  }

  /** Types a line, and presses Enter once it shows: an agent CLI takes an Enter within a burst of keys as pasted. */
  async submit(line: string) {
    const count = async () => withoutSpaces(await this.text()).split(withoutSpaces(line)).length;
    const [countBefore, textBefore] = [await count(), await this.text()];
    await this.type(line);
    // Wrapping may scroll an earlier copy of the line out of sight, so any change with the line in it counts.
    await eventually(async () => {
      const shown = await this.text();
      const hasShown = (await count()) > countBefore || (countBefore > 1 && shown !== textBefore);
      assert.ok(hasShown, `The terminal never showed "${line}". It shows:\n${shown}`);
    });
    await this.press("Enter");
  }

  /** The rows that are in sight. */
  async text() {
    const rows = await this.screen().locator(".xterm-rows > div").allTextContents();
    return rows
      .map((row) => row.replaceAll("\u00a0", " ").trimEnd())
      .join("\n")
      .trimEnd();
  }

  /** A string is found even where the terminal wrapped it. */
  async waitForText(expected: string | RegExp, limitMs = 45_000) {
    await eventually(async () => {
      const shown = await this.text();
      const isShown =
        typeof expected === "string" ? withoutSpaces(shown).includes(withoutSpaces(expected)) : expected.test(shown);
      assert.ok(isShown, `The terminal never showed ${expected}. It shows:\n${shown}`);
    }, limitMs);
  }

  private screen() {
    return this.page.locator(".terminal-wrapper.active .xterm:visible");
  }

  private input() {
    return this.screen().locator(".xterm-helper-textarea");
  }
}

function withoutSpaces(text: string) {
  return text.replace(/\s/g, "");
}

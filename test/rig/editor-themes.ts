import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cached } from "../../scripts/provision/cache.mjs";
import { CODE_SERVER_VERSION } from "../../scripts/provision/code-server.mjs";
import { eventually } from "../support/eventually";
import { scratchFolder } from "../support/scratch";
import { startEditor } from "./editor";
import { THEMES } from "./editor-window";

export type ThemeName = keyof typeof THEMES;
export const THEME_NAMES = Object.keys(THEMES) as ThemeName[];

/** What the real editor puts into every webview, for each theme. It is read from the editor once, and cached. */
export async function editorThemes(): Promise<Record<ThemeName, { variables: string; kind: string; css: string }>> {
  const folder = await cached(`themes-of-code-server-${CODE_SERVER_VERSION}`, async (folder) =>
    writeFileSync(join(folder, "themes.json"), JSON.stringify(await readFromEditor())),
  );
  return JSON.parse(readFileSync(join(folder, "themes.json"), "utf8"));
}

async function readFromEditor() {
  const folder = scratchFolder("workspace");
  const editor = await startEditor();
  try {
    const window = await editor.openWindow(folder);
    await window.statusBarItem("inbox").waitFor({ timeout: 60_000 });
    await window.runCommand("Overseer: Open Inbox");
    const themes = {};
    for (const name of THEME_NAMES) {
      await window.setTheme(name);
      const body = window.webview().locator(`body[data-vscode-theme-kind="vscode-${name}"]`);
      themes[name] = await eventually(() => body.evaluate(readTheme, undefined, { timeout: 3_000 }), 60_000);
    }
    return themes;
  } finally {
    await editor.stop();
  }
}

const readTheme = (body: HTMLElement) => ({
  variables: document.documentElement.style.cssText,
  kind: body.dataset.vscodeThemeKind,
  css: document.getElementById("_defaultStyles").textContent,
});

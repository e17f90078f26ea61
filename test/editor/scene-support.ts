import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { simpleGit } from "simple-git";
import type { EditorWindow } from "../rig/editor-window";
import { openCard } from "../rig/inbox-page";
import { eventually } from "../support/eventually";
import { scratchFolder } from "../support/scratch";

/** A repository with these files committed. */
export async function committedWorkspace(name: string, files: Record<string, string>) {
  const folder = join(scratchFolder("workspace"), name);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  const git = simpleGit({
    baseDir: folder,
    config: ["user.name=Test", "user.email=test@example.invalid"],
  });
  await git.init();
  await git.add(".");
  await git.commit("Start");
  return { folder, git };
}

export const PATIENCE_MS = 60_000;

export function badgeShows(window: EditorWindow, count: number) {
  const label = count === 0 ? "Overseer: nothing needs you" : `Overseer: ${count} in the inbox`;
  return eventually(async () => {
    const item = window.statusBarItem("inbox");
    assert.equal((await item.innerText()).trim(), count === 0 ? "" : String(count));
    assert.ok((await item.getAttribute("aria-label"))?.startsWith(label));
  }, PATIENCE_MS);
}

export function rowShows(window: EditorWindow, view: string, expected: RegExp) {
  return eventually(async () => {
    const rows = await window
      .treeRows(view)
      .evaluateAll((all) => all.map((row) => row.getAttribute("aria-label") ?? ""));
    assert.ok(
      rows.some((row) => expected.test(row)),
      `No row of ${view} matches ${expected}: ${JSON.stringify(rows)}`,
    );
  }, PATIENCE_MS);
}

/** Opens the inbox panel, and returns the card with this title. */
export async function cardInPanel(window: EditorWindow, title: string | RegExp) {
  await window.statusBarItem("inbox").click();
  return openCard(window.webview(), title, PATIENCE_MS);
}

import { z } from "zod";
import { path } from "../../base/fields";
import { operation, PERSON } from "../../base/operation";
import { scrubSecrets } from "../../base/secrets";
import type { Ledger } from "../../ledger/ledger";
import { requireProject } from "../../sessions/project";
import { jsonColumn } from "../../store/columns";
import type { Store } from "../../store/store";

export const worktreeSettingTables = [
  "CREATE TABLE worktree_settings (project TEXT PRIMARY KEY, settings TEXT NOT NULL)",
];

const worktreeSettings = z.object({
  /** The ignored files that each worktree is given, as lines of a `.gitignore`. */
  copy: z.array(z.string()).default([]),
  /** A shell command that makes a new worktree usable. */
  setUp: z.string().nullable().default(null),
});
const settingsRow = z.object({ settings: jsonColumn(worktreeSettings) });

/** What the person set for a project's worktrees. */
export function worktreeSettingsOf(store: Store, project: string) {
  const row = store.get(settingsRow, "SELECT settings FROM worktree_settings WHERE project = ?", [project]);
  return row?.settings ?? worktreeSettings.parse({});
}

export function worktreeSettingOperations({ store, ledger }: { store: Store; ledger: Ledger }) {
  return {
    "worktrees.configure": operation({
      description: "Reads or sets the ignored files that a project's worktrees are given, and their set-up command.",
      callers: PERSON,
      input: z.strictObject({
        folder: path,
        copy: z.array(z.string().trim().min(1, "must not be empty").max(300)).max(50).optional(),
        setUp: z.string().trim().max(2000).nullable().optional(),
      }),
      output: z.object({ project: z.string(), settings: worktreeSettings }),
      async prepare({ folder, ...change }) {
        return { project: await requireProject(folder), detail: await scrubSecrets(JSON.stringify(change)) };
      },
      handle({ copy, setUp }, caller, { project, detail }) {
        const before = worktreeSettingsOf(store, project);
        const settings = { copy: copy ?? before.copy, setUp: setUp === undefined ? before.setUp : setUp || null };
        if (JSON.stringify(settings) !== JSON.stringify(before)) {
          store.run("INSERT OR REPLACE INTO worktree_settings VALUES (?, ?)", [project, JSON.stringify(settings)]);
          ledger.record({ actor: caller.name, action: "worktrees.configured", summary: project, detail });
        }
        return { project, settings };
      },
    }),
  };
}

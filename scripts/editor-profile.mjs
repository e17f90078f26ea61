import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** An editor profile kept wholly inside `folder`. Desktop VS Code and code-server take the same arguments. */
export function createProfile(folder, settings) {
  const userData = join(folder, "data");
  mkdirSync(join(userData, "User"), { recursive: true });
  if (settings) writeFileSync(join(userData, "User", "settings.json"), JSON.stringify(settings, null, 2));
  return { folder, userData, args: ["--user-data-dir", userData, "--extensions-dir", join(folder, "extensions")] };
}

/** Keeps a new profile's welcome pages and prompts out of the way. */
export const QUIET_SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.tips.enabled": false,
  "extensions.ignoreRecommendations": true,
  "git.openRepositoryInParentFolders": "never",
  "telemetry.telemetryLevel": "off",
};

import type { Agent } from "../agents/agents";
import { settingsInForce } from "../agents/settings";
import type { Watchers } from "../agents/watchers";
import { OverseerError } from "../base/errors";
import { homePaths } from "../base/home";
import { partsWithin, realPathOf, requireFolder } from "../base/paths";
import { projectOf } from "../sessions/project";
import type { Settings } from "../settings/settings";
import { checkoutOf } from "../verdicts/checkout";
import { filesToCopy } from "./worktrees/copying";
import { commitOf } from "./worktrees/git";

/** What a worktree is made from. */
export interface Source {
  project: string;
  /** The root of a checkout, or a folder outside git. */
  folder: string;
  /** Null for a folder that is copied. */
  base: string | null;
}

export interface SourceNeeds {
  home: string;
  settings: Settings;
  watchers: Watchers;
}

/** The checkout that holds a folder, at its last commit unless told another. */
export async function sourceOf(home: string, given: string, revision = "HEAD"): Promise<Source> {
  requireFolder("folder", given);
  const root = checkoutOf(given);
  // A repository of dotfiles may hold everything, our own home included.
  const isCheckout = root !== undefined && (root === realPathOf(given) || !partsWithin(root, home));
  const base = isCheckout ? await commitOf({ folder: root }, revision) : undefined;
  if (root && base) return { project: (await projectOf(root)) ?? root, folder: root, base };
  if (revision !== "HEAD") throw new OverseerError("invalid", `base: ${given} has no commit "${revision}".`);
  await filesToCopy(given);
  return { project: realPathOf(given), folder: realPathOf(given), base: null };
}

/** Where an agent's workers may work: in its workspace, and for an overseer in the projects that it watches. */
export async function folderFor({ home, settings, watchers }: SourceNeeds, parent: Agent, asked: string | undefined) {
  const [own, isOverseer] = [homePaths(home).agent(parent.id), parent.kind === "overseer"];
  const watched = isOverseer ? watchers.sessionsOf(parent).map(({ project }) => project) : [];
  const usual = isOverseer ? parent.project : settingsInForce(parent, settings.read()).workspace;
  const allowed = [...new Set([usual, ...watched])].filter((each) => each !== null);
  const listed = [...allowed.slice(0, 20), own].join(", ");
  if (!asked && !usual && allowed.length > 1) throw new OverseerError("invalid", `folder: choose one of ${listed}.`);
  const folder = asked ?? allowed[0] ?? own;
  const isLeftOut = isOverseer && watchers.isLeftOut((await projectOf(folder)) ?? folder);
  if (isLeftOut) throw new OverseerError("forbidden", "folder: the person keeps that project from overseers.");
  if ([...allowed, own].some((each) => partsWithin(each, folder))) return folder;
  throw new OverseerError("forbidden", `folder: your workers can work only in ${listed}.`);
}

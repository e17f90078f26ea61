import { lstatSync } from "node:fs";
import { isAbsolute, resolve, sep } from "node:path";
import type { PermissionRequest } from "../backends/backend";
import { expandHome, partsWithin, realPathOf } from "../base/paths";
import type { FleetSettings } from "../settings/settings";

/** What the person has allowed a session in advance. Whatever it does not allow becomes a card. */
export interface PermissionPolicy {
  permissions?: FleetSettings["permissions"] | undefined;
  /** Where it works. */
  folder: string;
  /** A standing agent's own folder, whose plain files are its to keep under every policy. */
  ownFolder?: string | undefined;
  /** Added to its environment. Unlike other variables, these are known not to lead anywhere. */
  env?: Record<string, string>;
}

export type Deed = Pick<PermissionRequest, "kind" | "paths" | "command">;

const ON_FILES = ["read", "search", "edit", "delete", "move"];
// Git runs what its hooks and configuration name, for the person too.
const GITS_OWN = ".git";
const REACHES_OUT = new RegExp(
  [
    /(?:^|[\s;&|(`/'"])(?:sudo|doas|su|ssh|scp|sftp|rsync|curl|wget|nc|gh|glab|docker|kubectl|helm|terraform|aws|gcloud|az)(?=$|[\s;&|)`'"])/,
    /(?:^|[\s;&|(`/'"])(?:crontab|systemctl|launchctl|kill|pkill|killall|eval)(?=$|[\s;&|)`'"])/,
    /\s(?:push|publish|deploy|--global|--system)(?=$|[\s;&|)`'":])|\s(?:install|i|add)\s+-g\b|\s-g\s+(?:install|i|add)\b/,
    // A variable, or a bare cd, may lead anywhere.
    /\$\{?[A-Za-z_]|%\w+%|\bcd\s*(?:-\s*)?(?:$|[;&|)\n])/,
  ]
    .map(({ source }) => source)
    .join("|"),
);
const HARMLESS_PATH = /^\/(?:dev\/(?:null|stdout|stderr)|(?:usr\/(?:local\/)?)?bin\/[\w.+-]+)$/;

/** A command is judged by its words, so `worktree` guards against accidents. Only a sandbox contains a program. */
export function policyAllows(
  { permissions = "ask", folder, ownFolder, env = {} }: PermissionPolicy,
  deed: Deed,
): boolean {
  if (permissions === "all") return true;
  const isAllowed = (named: string) => {
    // Joined and not resolved, since ".." after a link leads somewhere else than its words say.
    const file = isAbsolute(expandHome(named)) ? expandHome(named) : `${resolve(folder)}${sep}${named}`;
    if (lstatSync(realPathOf(file), { throwIfNoEntry: false })?.isSymbolicLink()) return false;
    // A CLI takes settings, and so commands, from hidden files.
    if (ownFolder && partsWithin(ownFolder, file)?.every((part) => !part.startsWith("."))) return true;
    const parts = permissions === "worktree" ? partsWithin(folder, file) : undefined;
    return parts !== undefined && !parts.some((part) => part.toLowerCase() === GITS_OWN);
  };
  try {
    const { kind = "", paths = [] } = deed;
    const command = deed.command?.replace(/\$(?:(\w+)|\{(\w+)\})/g, (whole, bare, braced) =>
      Object.hasOwn(env, bare ?? braced) ? String(env[bare ?? braced]) : whole,
    );
    if (ON_FILES.includes(kind)) return paths.length > 0 && paths.every(isAllowed);
    if (kind !== "execute" || permissions !== "worktree" || !command || REACHES_OUT.test(command)) return false;
    const words = command.split(/[\s;&|()<>=`'",]+/).filter((word) => word && !HARMLESS_PATH.test(word));
    return (
      paths.every(isAllowed) &&
      words.every((word) => !/^~\w/.test(word) && isAllowed(word.replace(/^-\w(?=[/~.])/, "")))
    );
  } catch {
    // A path that cannot be looked at is not known to be inside.
    return false;
  }
}

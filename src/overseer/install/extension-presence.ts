import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { EXTENSION_ID } from "./default-home";
import { readJsonFile } from "./files";

export type ExtensionPresence = { state: "installed" | "uninstalled" } | { state: "replaced"; extensionRoot: string };

const listSchema = z.array(
  z.object({
    identifier: z.object({ id: z.string() }),
    version: z.string(),
    relativeLocation: z.string().optional(),
  }),
);
const obsoleteSchema = z.record(z.string(), z.boolean()).default({});

/**
 * Whether the code in `extensionRoot` is still wanted. The editor leaves an uninstalled folder on disk. It drops it at
 * once from the profile's `extensions.json`, and names it in `.obsolete` when no profile has it, which may wait for the
 * editor's next start. The default profile's list is beside the folder, and the others are found through the home.
 */
export function extensionPresence(extensionRoot: string, home: string): ExtensionPresence {
  if (!isVersionFolder(basename(extensionRoot))) {
    return { state: existsSync(extensionRoot) ? "installed" : "uninstalled" };
  }
  const extensions = dirname(extensionRoot);
  let wanted: string[];
  try {
    wanted = wantedFolders(extensions, home);
  } catch {
    // The editor rewrites these files in place, so this may be half of one.
    return { state: "installed" };
  }
  if (wanted.length === 0) return { state: "uninstalled" };
  if (wanted.some((name) => name.toLowerCase() === basename(extensionRoot).toLowerCase()))
    return { state: "installed" };
  const newest = wanted
    .sort((one, other) => other.localeCompare(one, "en", { numeric: true }))
    .map((name) => join(extensions, name))
    .find((folder) => existsSync(join(folder, "package.json")));
  return newest ? { state: "replaced", extensionRoot: newest } : { state: "installed" };
}

/** The names of our folders that some profile has, or may have. */
function wantedFolders(extensions: string, home: string): string[] {
  const defaultList = join(extensions, "extensions.json");
  const profileLists = otherProfileLists(home);
  const listed = [defaultList, ...(profileLists ?? [])].flatMap(listedFolders);
  if (listed.length > 0 || (profileLists && existsSync(defaultList))) return listed;
  // A profile that we cannot see may have it, so only the editor's own verdict counts.
  const obsolete = obsoleteSchema.parse(readJsonFile(join(extensions, ".obsolete")));
  return entriesOf(extensions).filter((name) => isVersionFolder(name) && !obsolete[name]);
}

function listedFolders(listPath: string): string[] {
  return listSchema
    .default([])
    .parse(readJsonFile(listPath))
    .filter((entry) => entry.identifier.id.toLowerCase() === EXTENSION_ID)
    .map((entry) => entry.relativeLocation ?? `${EXTENSION_ID}-${entry.version}`);
}

/** Undefined when the home is not `<User>/globalStorage/<id>`, and so does not show where the profiles are. */
function otherProfileLists(home: string): string[] | undefined {
  const userFolder = dirname(dirname(home));
  if (basename(dirname(home)) !== "globalStorage" || basename(userFolder) !== "User") return undefined;
  const profiles = join(userFolder, "profiles");
  return entriesOf(profiles)
    .map((profile) => join(profiles, profile, "extensions.json"))
    .filter((list) => existsSync(list));
}

/** The editor adds `.vsctmp` to a folder that it is deleting. */
function isVersionFolder(name: string): boolean {
  return name.startsWith(`${EXTENSION_ID}-`) && /-\d+\.\d+\.\d+/.test(name) && !name.endsWith(".vsctmp");
}

function entriesOf(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

import { findProgram, pathOf, withPath } from "../backends/find-command";
import { foldersToPin, type Rule } from "./rules";

/** The system's copy comes first, since an agent may be able to write to other folders on PATH. */
export async function findBubblewrap(env: NodeJS.ProcessEnv): Promise<string> {
  const systemFolders = pathOf(env).filter((folder) => /^(?:\/usr)?\/bin\/?$/.test(folder));
  const found = await findProgram("bwrap", withPath(env, [...systemFolders, ...pathOf(env)]));
  if (found) return found.file;
  throw new Error('The program "bwrap" was not found. Install bubblewrap, as with: sudo apt install bubblewrap');
}

/** Everything before the command. */
export function bubblewrapArguments(rules: Rule[]): string[] {
  // A mount point cannot be renamed, even when a later mount covers it. So each is covered by its parent's, and files
  // can still be linked and moved between them.
  const pins = foldersToPin(rules).sort((one, other) => other.length - one.length);
  const mounts = rules.map(({ path, access }) =>
    access === "none" ? ["--tmpfs", path] : [access === "read" ? "--ro-bind" : "--bind", path, path],
  );
  return [
    // Other processes show their files and their command lines under /proc, credentials included.
    ...["--unshare-user", "--unshare-pid"],
    // Root could undo the mounts. The one power that it keeps lets Codex start its own sandbox inside this one.
    ...["--cap-drop", "ALL", ...(process.getuid?.() === 0 ? ["--cap-add", "CAP_SETFCAP"] : [])],
    ...["--dev-bind", "/", "/"],
    ...pins.flatMap((folder) => ["--dev-bind", folder, folder]),
    ...mounts.flat(),
    ...rules.flatMap(({ path, access }) => (access === "none" ? ["--remount-ro", path] : [])),
    ...["--proc", "/proc", "--"],
  ];
}

import { readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { EXTENSION_ID, editorHomes, findHome } from "./default-home";
import type { Machine } from "./machine";
import { shellQuote } from "./scripts";

// Where code-server, an editor's server and a portable editor keep their data, seen from the extensions folder's parent.
const DATA_BESIDE_EXTENSIONS = [".", "data", "user-data"];

/**
 * The homes that the extension in `extensionRoot` served, as far as they can be found: the editor tells an uninstall
 * script nothing. A home counts only if its launcher points at a version of ours in the same extensions folder, so
 * another editor's is left alone.
 */
export function servedHomes(extensionRoot: string, machine: Pick<Machine, "env" | "platform" | "userHome">): string[] {
  const extensions = dirname(extensionRoot);
  const beside = DATA_BESIDE_EXTENSIONS.map((data) =>
    join(dirname(extensions), data, "User", "globalStorage", EXTENSION_ID),
  );
  const fold = (text: string) => (machine.platform === "win32" ? text.toLowerCase() : text);
  // Without the closing quote, since the version follows.
  const starts = [extensions, realpathSync(extensions)].map((folder) =>
    shellQuote(join(folder, `${EXTENSION_ID}-`)).slice(0, -1),
  );
  return [...new Set([findHome(machine), ...editorHomes(machine), ...beside])].filter((home) => {
    try {
      const launcher = fold(readFileSync(join(home, "bin", "overseer"), "utf8"));
      return starts.some((start) => launcher.includes(fold(start)));
    } catch {
      return false;
    }
  });
}

import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

let root: string | undefined;

/** A new empty folder, removed when the process exits. */
export function scratchFolder(name = "folder") {
  if (!root) {
    const made = realpathSync(mkdtempSync(join(tmpdir(), "overseer-test-")));
    process.on("exit", () => rmSync(made, { recursive: true, force: true, maxRetries: 3 }));
    root = made;
  }
  return mkdtempSync(join(root, `${name}-`));
}

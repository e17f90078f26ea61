import { copyFileSync, cpSync, existsSync, mkdirSync, readdirSync, realpathSync, statSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pathWithin } from "./git/repository";
import { fromBytes, runGit } from "./git/run";
import type { Scratch } from "./git/scratch";

// Never build output, which was made from the new code.
const DEPENDENCIES =
  /^(node_modules|\.?venv|\.?env|vendor|bower_components|__pypackages__|\.yarn|\.env\..+|\.pnp\..+)$/;
const CACHES = /^\.(cache|vite.*|tmp)$/;

/** Makes the ignored dependency folders and the submodules usable from a scratch worktree. */
export async function lendDependencies({ onRealIndex, repository: { root } }: Scratch, worktree: string) {
  const list = async (...options: string[]) =>
    fromBytes(await runGit(onRealIndex, ["ls-files", "-z", ...options])).split("\0");
  for (const listed of await list("--others", "--ignored", "--exclude-standard", "--directory")) {
    const path = listed.replace(/\/$/, "");
    const [from, to] = [join(root, path), join(worktree, path)];
    if (!DEPENDENCIES.test(basename(path)) || !existsSync(from) || existsSync(to) || !existsSync(dirname(to))) continue;
    if (basename(path) === "node_modules") lendPackages(from, to, root, worktree);
    else lend(from, to);
  }
  for (const entry of await list("--stage")) {
    const path = /^160000 \w+ 0\t(.+)/s.exec(entry)?.[1];
    if (!path || !existsSync(join(root, path)) || !existsSync(join(worktree, path))) continue;
    const filter = (source: string) => basename(source) !== ".git";
    cpSync(join(root, path), join(worktree, path), { recursive: true, verbatimSymlinks: true, filter });
  }
}

/** One link a package, so that caches land in the scratch folder, and a workspace's own packages are the scratch ones. */
function lendPackages(from: string, to: string, root: string, worktree: string): void {
  mkdirSync(to);
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, link] = [join(from, entry.name), join(to, entry.name)];
    if (CACHES.test(entry.name) || !existsSync(source)) continue;
    const own = entry.isSymbolicLink() ? pathWithin(root, realpathSync(source)) : undefined;
    if (own !== undefined && !own.includes("node_modules")) symlinkSync(join(worktree, own), link, "junction");
    else if (entry.isDirectory() && /^(@|\.bin$)/.test(entry.name)) lendPackages(source, link, root, worktree);
    else if (entry.isSymbolicLink()) symlinkSync(realpathSync(source), link, "junction");
    else lend(source, link);
  }
}

function lend(from: string, to: string): void {
  if (statSync(from).isDirectory()) symlinkSync(from, to, "junction");
  else copyFileSync(from, to);
}

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { npm, REPOSITORY } from "./commands.mjs";

/** Runs `npm ci` unless `node_modules` already holds what the lock file asks for. */
export async function installDependencies() {
  if (!process.features.require_module) {
    throw new Error(`Node ${process.versions.node} is too old. Install Node 20.19, 22.12 or later.`);
  }
  // npm writes its own record last, so an interrupted install has none.
  const installed = readPackages("node_modules/.package-lock.json");
  const isCurrent = Object.entries(readPackages("package-lock.json")).every(
    ([path, wanted]) => path === "" || (installed[path] ? installed[path].version === wanted.version : wanted.optional),
  );
  if (isCurrent && Object.keys(installed).length > 0) return;
  console.log("Installing dependencies");
  await npm(["ci", "--include=dev", "--no-audit", "--no-fund"], { show: true });
}

function readPackages(file) {
  try {
    return JSON.parse(readFileSync(join(REPOSITORY, file), "utf8")).packages ?? {};
  } catch {
    return {};
  }
}

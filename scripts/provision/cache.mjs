import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { npm } from "../commands.mjs";

const FINISHED_MARK = ".finished";

export function cacheFolder() {
  if (process.env.OVERSEER_TEST_CACHE) return resolve(process.env.OVERSEER_TEST_CACHE);
  const userCache = {
    darwin: join(homedir(), "Library", "Caches"),
    win32: process.env.LOCALAPPDATA,
  }[process.platform];
  return join(userCache || process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "overseer-test");
}

/**
 * The folder that holds `name`, filled by `install` the first time.
 *
 * Each attempt has a folder of its own, which counts only once it is marked finished. So an interrupted install is
 * redone, two at once need no lock, and nothing is moved (conda writes its folder's path into what it installs).
 */
export async function cached(name, install) {
  const parent = join(cacheFolder(), `${name}-${process.platform}-${process.arch}`);
  mkdirSync(parent, { recursive: true });
  for (const attempt of readdirSync(parent).sort()) {
    const folder = join(parent, attempt);
    if (existsSync(join(folder, FINISHED_MARK))) return folder;
    if (!isAlive(Number.parseInt(attempt, 10))) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }

  console.log(`Installing ${name} into ${cacheFolder()} (once)`);
  const folder = mkdtempSync(join(parent, `${process.pid}-`));
  try {
    await install(folder);
  } catch (error) {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    throw new Error(`Could not install ${name}: ${error.message}`, { cause: error });
  }
  writeFileSync(join(folder, FINISHED_MARK), "");
  return folder;
}

/** Installs packages into `folder/node_modules`, without running their scripts. */
export async function installPackages(folder, packages, env = process.env) {
  mkdirSync(folder, { recursive: true });
  // Without a manifest of its own, npm would install into the nearest folder above that has one.
  writeFileSync(join(folder, "package.json"), '{ "private": true }\n');
  await npm(["install", "--ignore-scripts", "--no-audit", "--no-fund", ...packages], { cwd: folder, env });
}

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return error.code === "EPERM";
  }
}

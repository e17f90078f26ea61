import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { OverseerError } from "../base/errors";
import { digest } from "../base/ids";
import { endTree, spawnTree, type TreeCommand } from "../base/process-tree";
import { oneLine } from "../base/text";
import type { Backend } from "./backend";
import { adapterFolder, findProgram } from "./find-command";
import { envWithNode } from "./launch";

export interface InstallRequest {
  home: string;
  backend: Backend;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  /** A short line for the person, such as "Downloading (12 requests)". */
  onProgress(message: string): void;
}

const underWay = new Set<string>();

/** Installs a built-in backend's pinned package into the home, whole or not at all. */
export async function installAdapter(request: InstallRequest): Promise<void> {
  const { label, pinnedPackage, installAdvice } = request.backend;
  if (!pinnedPackage) throw new OverseerError("refused", `Overseer cannot install ${label}. ${installAdvice}`);
  const folder = adapterFolder(request.home, pinnedPackage);
  if (underWay.has(folder)) throw new OverseerError("refused", `${label} is being installed already. Wait for that.`);
  if (existsSync(commandIn(folder, request.backend))) return;
  underWay.add(folder);
  const partial = `${folder}.partial`;
  try {
    await installInto(partial, pinnedPackage, request);
    await remove(folder);
    await rename(partial, folder);
  } finally {
    await remove(partial).finally(() => underWay.delete(folder));
  }
}

async function installInto(folder: string, pinnedPackage: string, request: InstallRequest): Promise<void> {
  const { backend, env, signal, onProgress } = request;
  const npm = await findProgram("npm", env);
  if (!npm)
    throw new OverseerError("refused", `Installing ${backend.label} needs npm. Install Node.js, and try again.`);
  // A host that was killed may have left its npm at work here.
  const marker = `install-${digest(folder)}`;
  await endTree({ marker });
  await remove(folder);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(join(folder, "package.json"), '{ "private": true }\n');
  onProgress(`Installing ${pinnedPackage}`);
  // The flags overrule an npm configuration that would install elsewhere or leave out the platform's binary.
  const args = ["install", "--prefix", folder, "--global=false", "--include=optional", "--no-audit", "--no-fund"];
  const command = { command: npm.file, args: [...args, "--loglevel=http", pinnedPackage], cwd: folder, marker };
  const complaint = await runNpm({ ...command, env: await envWithNode(npm, folder) }, request);
  if (signal.aborted)
    throw new OverseerError("refused", `Installing ${backend.label} was cancelled. Nothing was changed.`);
  if (complaint === undefined && existsSync(commandIn(folder, backend))) return;
  const reason = complaint ?? `it holds no "${backend.command}"`;
  throw new OverseerError("refused", `Could not install ${pinnedPackage}: ${reason}. ${backend.installAdvice}`);
}

/** Resolves to what went wrong, if anything did. */
async function runNpm(command: TreeCommand, { signal, onProgress }: InstallRequest): Promise<string | undefined> {
  const { child, id } = await spawnTree(command);
  const errors: string[] = [];
  let requests = 0;
  child.stdout.resume();
  createInterface({ input: child.stderr }).on("line", (line) => {
    if (line.startsWith("npm http")) onProgress(`Downloading (${++requests} requests)`);
    // An address may hold the password of a registry or a proxy.
    else if (/^npm (?:error|ERR!)/.test(line) && errors.length < 4) errors.push(line.replace(/\/\/\S*@/g, "//"));
  });
  try {
    const [code] = await once(child, "close", { signal });
    return code === 0 ? undefined : oneLine(errors.join(" ") || `npm exited with code ${code}`, 500);
  } catch (error) {
    if (signal.aborted) return undefined;
    throw error;
  } finally {
    await endTree({ root: id, marker: command.marker });
  }
}

function commandIn(folder: string, { command }: Backend): string {
  return join(folder, "node_modules", ".bin", command);
}

function remove(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 });
}

import { mkdir, open, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Backend } from "./backend";
import { type FoundProgram, findBackend, findProgram, pathOf, withPath } from "./find-command";
import type { QuirksContext } from "./quirks";

/** The folder for the files that one session's backend is started with. */
export function runFilesFolder(env: NodeJS.ProcessEnv, sessionId: string): string {
  return join(env.OVERSEER_HOME ?? tmpdir(), "run-files", sessionId);
}

/** Finds the program and writes what it reads at its start. No prompt or briefing is among its arguments. */
export async function prepareLaunch(backend: Backend, context: QuirksContext) {
  const { request, filesFolder } = context;
  const program = await findBackend(backend, context.env);
  const quirks = (await backend.quirks?.({ ...context, env: program.env })) ?? {};
  await Promise.all([request.cwd, filesFolder].map((folder) => mkdir(folder, { recursive: true, mode: 0o700 })));
  await Promise.all(Object.entries(quirks.files ?? {}).map(([path, text]) => writeFile(path, text, { mode: 0o600 })));
  const env = { ...(await envWithNode(program, filesFolder)), ...quirks.env };
  return {
    quirks,
    launch: { command: program.file, args: [...backend.args, ...(quirks.args ?? [])], cwd: request.cwd, env },
  };
}

/** A script from npm looks for Node on PATH. With none on the machine, it gets the one that runs us. */
export async function envWithNode({ file, env }: FoundProgram, shimFolder: string): Promise<NodeJS.ProcessEnv> {
  if (!(await needsNode(file))) return env;
  const node = await findProgram("node", env);
  if (node || process.platform === "win32") return node?.env ?? env;
  const shim = `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec '${process.execPath.replaceAll("'", "'\\''")}' "$@"\n`;
  await writeFile(join(shimFolder, "node"), shim, { mode: 0o700 });
  return withPath(env, [...pathOf(env), shimFolder]);
}

async function needsNode(file: string): Promise<boolean> {
  if (/\.cmd$/i.test(file)) return true;
  // A program may be executable and not readable.
  const handle = await open(file).catch(() => undefined);
  if (!handle) return false;
  const { buffer } = await handle.read(Buffer.alloc(100), 0, 100).finally(() => handle.close());
  return /^#!.*\benv\b.*\bnode\b/.test(buffer.toString());
}

import { spawn } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const REPOSITORY = dirname(dirname(fileURLToPath(import.meta.url)));
export const IS_WINDOWS = process.platform === "win32";
/** The editor keeps sockets in its profile, and macOS's own temporary folder makes their paths too long. */
export const TEMPORARY_FOLDER = process.platform === "darwin" ? "/tmp" : tmpdir();

/** The full path of a program on PATH. The `which` package is not there before `npm ci`. */
export function findOnPath(name) {
  const endings = IS_WINDOWS ? [".exe", ".cmd", ".bat"] : [""];
  return (process.env.PATH ?? "")
    .split(delimiter)
    .filter(Boolean)
    .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
    .find(isProgram);
}

export function isProgram(file) {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Runs a program to its end and resolves to its output. A failure quotes the end of that output. */
export function run(program, args, { cwd = REPOSITORY, env = process.env, show = false, onOutput } = {}) {
  const options = { cwd, env, stdio: show ? "inherit" : ["ignore", "pipe", "pipe"] };
  // Windows starts a batch file only through its shell.
  const child = /\.(cmd|bat)$/i.test(program)
    ? spawn([program, ...args].map((word) => `"${word}"`).join(" "), { ...options, shell: true })
    : spawn(program, args, options);
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream?.on("data", (chunk) => (output += chunk));
  return new Promise((resolve, reject) => {
    child.on("error", (error) => reject(new Error(`Could not start ${program}: ${error.message}`)));
    child.on("close", (code, signal) => {
      onOutput?.(output);
      if (code === 0) return resolve(output);
      const ending = output.trim().split("\n").slice(-20).join("\n");
      reject(new Error(`\`${[program, ...args].join(" ")}\` failed (${signal ?? `exit ${code}`}).\n${ending}`.trim()));
    });
  });
}

export function npm(args, options) {
  return run(findOnPath("npm") ?? "npm", args, options);
}

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { devNull } from "node:os";
import { codeOf, OverseerError } from "../../base/errors";

/** Where git runs, and what it is told on top of the repository's own settings. */
export interface Git {
  folder: string;
  settings?: string[];
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal | undefined;
}

/** Each of these would run a program of the repository's, write in it, or overlook a change. */
const SETTINGS = [
  "core.fsmonitor=",
  `core.hooksPath=${devNull}`,
  "core.splitIndex=false",
  "core.untrackedCache=false",
  "core.ignoreStat=false",
  "core.trustctime=true",
  "core.checkStat=default",
  "core.safecrlf=false",
  "core.compression=1",
  "core.looseCompression=0",
];

/** Git sets these in its hooks, where they would point us at another repository or index. */
const REPOSITORY_VARIABLES =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|PREFIX|\w+_PATHSPECS)$/;

export function environmentOutsideGit(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name)));
}

export function gitEnvironment(): NodeJS.ProcessEnv {
  const own = { GIT_OPTIONAL_LOCKS: "0", GIT_NO_REPLACE_OBJECTS: "1", GIT_NO_LAZY_FETCH: "1", LC_ALL: "C" };
  return { ...environmentOutsideGit(), ...own };
}

export function startGit(git: Git, args: string[]): ChildProcessWithoutNullStreams {
  const settings = [...SETTINGS, ...(git.settings ?? [])].flatMap((setting) => ["-c", setting]);
  // -C and not cwd, where Windows would look for a git.exe first.
  const child = spawn("git", ["-C", git.folder, ...settings, ...args], {
    env: git.env ?? gitEnvironment(),
    signal: git.signal,
    windowsHide: true,
  });
  // Its exit says what went wrong.
  child.stdin.on("error", () => {});
  return child;
}

export interface GitResult {
  ok: boolean;
  /** One character a byte, since a file's name need not be UTF-8. `fromBytes` makes it readable. */
  output: string;
  complaint: string;
}

export function tryGit(git: Git, args: string[], input = ""): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const child = startGit(git, args);
    const [output, complaint]: [Buffer[], Buffer[]] = [[], []];
    child.stdout.on("data", (chunk) => output.push(chunk));
    child.stderr.on("data", (chunk) => complaint.push(chunk));
    child.on("error", (error) => reject(startFailure(error)));
    child.on("close", (code) =>
      resolve({
        ok: code === 0,
        output: Buffer.concat(output).toString("latin1"),
        complaint: Buffer.concat(complaint).toString().trim(),
      }),
    );
    child.stdin.end(input, "latin1");
  });
}

export async function runGit(git: Git, args: string[], input = ""): Promise<string> {
  const { ok, output, complaint } = await tryGit(git, args, input);
  if (!ok) throw new OverseerError("refused", `git ${args[0]} failed in ${git.folder}: ${complaint}`);
  return output;
}

export function startFailure(error: Error): Error {
  return codeOf(error) === "ENOENT" ? new OverseerError("not-found", "git is not on PATH. Install it.") : error;
}

export function fromBytes(bytes: string): string {
  return Buffer.from(bytes, "latin1").toString();
}

/** Like Promise.all, but a failure waits for the others, so that no git outlives its scratch folder. */
export async function together<const Work extends readonly unknown[]>(work: Work) {
  await Promise.allSettled(work);
  return Promise.all(work);
}

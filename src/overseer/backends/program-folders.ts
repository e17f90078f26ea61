import { spawn } from "node:child_process";
import { readdir } from "node:fs/promises";
import { delimiter, isAbsolute, join } from "node:path";
import { MINUTE_MS, SECOND_MS } from "../base/clock";

const LOGIN_SHELL_LIMIT_MS = 5 * SECOND_MS;
const ASK_AGAIN_AFTER_MS = MINUTE_MS;
const SYSTEM_FOLDERS = ["/opt/homebrew/bin", "/usr/local/bin", "/home/linuxbrew/.linuxbrew/bin", "/snap/bin"];
const USER_FOLDERS = [
  ...[".local/bin", "bin", ".npm-global/bin", ".opencode/bin", ".bun/bin", ".volta/bin", ".yarn/bin", "scoop/shims"],
  ...[".local/share/pnpm", "Library/pnpm", ".nix-profile/bin"],
];
/** For each version manager: the folder of its versions, and the programs' folder inside a version. */
const NODE_VERSIONS = [
  [".nvm/versions/node", "bin"],
  [".local/share/fnm/node-versions", "installation/bin"],
  ["Library/Application Support/fnm/node-versions", "installation/bin"],
  ["AppData/Roaming/fnm/node-versions", "installation"],
  [".local/share/mise/installs/node", "bin"],
  [".asdf/installs/nodejs", "bin"],
  [".nodenv/versions", "bin"],
] as const;

export function userFolder(env: NodeJS.ProcessEnv): string | undefined {
  return env.HOME ?? env.USERPROFILE;
}

/**
 * Where programs may be that an editor started from a dock or a menu does not have on its PATH. Everything follows
 * from `env`. OVERSEER_PROGRAM_FOLDERS takes the place of the login shell's PATH and the system's folders.
 */
export async function programFolders(env: NodeJS.ProcessEnv): Promise<string[]> {
  const under = (parent: string | undefined, ...names: string[]) =>
    parent ? names.map((name) => join(parent, name)) : [];
  const user = userFolder(env);
  const machineFolders =
    env.OVERSEER_PROGRAM_FOLDERS?.split(delimiter) ??
    (env.SHELL ? [...(await loginShellFolders(env.SHELL, env)), ...SYSTEM_FOLDERS] : under(env.ProgramFiles, "nodejs"));
  const folders = [
    ...machineFolders,
    ...under(user, ...USER_FOLDERS),
    ...under(env.APPDATA, "npm"),
    ...under(env.LOCALAPPDATA, "pnpm", "Volta/bin", "Microsoft/WinGet/Links"),
    ...(user ? await nodeVersionFolders(user) : []),
  ];
  // A relative folder would find programs in whatever repository is open.
  return [...new Set(folders.filter((folder) => isAbsolute(folder)))];
}

async function nodeVersionFolders(user: string): Promise<string[]> {
  const lists = NODE_VERSIONS.map(async ([versions, programs]) => {
    const names = await readdir(join(user, versions)).catch(() => []);
    const newestFirst = names.sort((first, second) => second.localeCompare(first, "en", { numeric: true }));
    return newestFirst.map((name) => join(user, versions, name, programs));
  });
  return (await Promise.all(lists)).flat();
}

// A login shell may take seconds, and a missing program is looked for again and again.
const loginShellAnswers = new Map<string, Promise<string[]>>();

function loginShellFolders(shell: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const key = JSON.stringify([shell, userFolder(env)]);
  const forgetSoon = () => setTimeout(() => loginShellAnswers.delete(key), ASK_AGAIN_AFTER_MS).unref();
  const answer = loginShellAnswers.get(key) ?? askLoginShell(shell, env, forgetSoon);
  loginShellAnswers.set(key, answer);
  return answer;
}

function askLoginShell(shell: string, env: NodeJS.ProcessEnv, onNoAnswerInTime: () => void): Promise<string[]> {
  if (process.platform === "win32") return Promise.resolve([]);
  return new Promise((resolve) => {
    // Interactive, since version managers are set up in the files for that. Detached, so it takes no terminal.
    const child = spawn(shell, ["-i", "-l", "-c", "echo; /usr/bin/env"], {
      env,
      cwd: userFolder(env),
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    let output = "";
    const folders = () => /^PATH=(.*)\n/m.exec(output)?.[1]?.split(delimiter);
    const finish = () => {
      clearTimeout(limit);
      child.stdout.destroy();
      resolve(folders() ?? []);
    };
    const giveUp = () => {
      try {
        // Its whole group, since what hangs is usually a program that a start-up file ran.
        if (child.pid) process.kill(-child.pid, "SIGKILL");
      } catch {
        // The group has gone already.
      }
      if (!folders()) onNoAnswerInTime();
      finish();
    };
    // This waits on the operating system, so it is real time and not the injected clock's.
    const limit = setTimeout(giveUp, LOGIN_SHELL_LIMIT_MS);
    child.stdout.setEncoding("utf8").on("data", (text: string) => {
      output = (output + text).slice(-1_000_000);
    });
    child.once("error", finish).once("close", finish);
  });
}

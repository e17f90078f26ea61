import { execFile } from "node:child_process";
import { homedir } from "node:os";

/** Runs a program to its end. One that cannot start or hangs has failed like any other: it never rejects. */
export type RunCommand = (command: string, args: string[]) => Promise<{ exitCode: number; output: string }>;

/** What installing needs to know of the person's computer. */
export interface Machine {
  platform: NodeJS.Platform;
  userHome: string;
  userId: number;
  env: NodeJS.ProcessEnv;
  run: RunCommand;
}

const COMMAND_LIMIT_MS = 30_000;

/** `cancelled` ends the command that is running, and no later one, so that what was begun can be undone. */
export function thisMachine(cancelled?: AbortSignal): Machine {
  return {
    platform: process.platform,
    userHome: homedir(),
    userId: process.getuid?.() ?? 0,
    env: process.env,
    run: (command, args) =>
      new Promise((resolve) => {
        execFile(
          command,
          args,
          { timeout: COMMAND_LIMIT_MS, signal: cancelled?.aborted ? undefined : cancelled },
          (error, stdout, stderr) => {
            const exitCode = typeof error?.code === "number" ? error.code : error ? 1 : 0;
            resolve({ exitCode, output: `${stdout}${stderr}`.trim() || (error?.message ?? "") });
          },
        );
      }),
  };
}

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { BackendFailure } from "../backends/backend";
import { SECOND_MS } from "../base/clock";
import { messageOf } from "../base/errors";
import type { TreeCommand } from "../base/process-tree";
import { oneLine } from "../base/text";
import { bubblewrapArguments, findBubblewrap } from "./bubblewrap";
import { rulesOf, type Sandbox } from "./rules";
import { SANDBOX_EXEC, seatbeltArguments } from "./seatbelt";

const TRIAL_LIMIT_MS = 20 * SECOND_MS;

export type Command = Omit<TreeCommand, "marker">;

/** The same command, run inside the sandbox if there is one. Fails, saying why, where the system cannot enforce it. */
export async function confine<Given extends Command>(
  sandbox: Sandbox | undefined,
  given: Given,
  platform: NodeJS.Platform = process.platform,
): Promise<Given> {
  if (!sandbox) return given;
  try {
    const { command, args } = await wrapperFor(sandbox, given.env, platform);
    await tryOut(command, args);
    return { ...given, command, args: [...args, given.command, ...given.args] };
  } catch (error) {
    throw new BackendFailure(
      "missing",
      `protect is set and cannot be enforced, so nothing was started. ${messageOf(error)}`,
    );
  }
}

async function wrapperFor(sandbox: Sandbox, env: NodeJS.ProcessEnv, platform: NodeJS.Platform) {
  if (platform === "darwin") return { command: SANDBOX_EXEC, args: seatbeltArguments(await rulesOf(sandbox)) };
  if (platform !== "linux")
    throw new Error("Only Linux and macOS have a sandbox. On Windows, open the folder in WSL. Or clear protect.");
  const command = await findBubblewrap(env);
  const rules = await rulesOf({ ...sandbox, readOnly: [...sandbox.readOnly, command] });
  return { command, args: bubblewrapArguments(rules) };
}

/** Otherwise a refusal by the system would look like the agent's own crash. */
async function tryOut(command: string, args: string[]): Promise<void> {
  try {
    await promisify(execFile)(command, [...args, "/bin/sh", "-c", ":"], { cwd: "/", env: {}, timeout: TRIAL_LIMIT_MS });
  } catch (error) {
    const said = error instanceof Error && "stderr" in error ? oneLine(String(error.stderr), 400) : "";
    const advice = /namespace|uid map|mount proc/.test(said)
      ? " This system must allow user namespaces, which containers and AppArmor often forbid."
      : "";
    throw new Error(`${command} failed: ${said || "it gave no reason"}.${advice}`);
  }
}

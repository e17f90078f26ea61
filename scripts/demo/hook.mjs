import { execFile } from "node:child_process";
import { CLI } from "./stage.mjs";

/**
 * Reports one event through `overseer hook claude`, and resolves when the hook ends. After a question or a permission
 * request it stays to carry the answer back, until `signal` ends it.
 */
export function hook(event, fields = {}, signal = undefined) {
  const options = { env: { ...process.env, CLAUDE_PID: String(process.pid) }, signal };
  return new Promise((resolve) => {
    const child = execFile(process.execPath, [CLI, "hook", "claude"], options, (error, stdout, stderr) =>
      resolve({ exitCode: error?.code ?? 0, stdout, stderr }),
    );
    child.stdin.on("error", () => {}).end(JSON.stringify({ hook_event_name: event, cwd: process.cwd(), ...fields }));
  });
}

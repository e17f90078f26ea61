import { spawn } from "node:child_process";
import { once } from "node:events";
import type { CliName } from "../../../src/overseer/terminals/clis/names";
import { startShell } from "../../support/pty";
import { scratchFolder } from "../../support/scratch";
import type { TestHost } from "../../support/test-host";

const [IDLE, ...IDLE_ARGS] =
  process.platform === "win32" ? [process.execPath, "-e", "setTimeout(() => {}, 300000)"] : ["/bin/sleep", "300"];
const cleanUps: (() => unknown)[] = [];

afterEach(async () => {
  for (const step of cleanUps.splice(0)) await step();
});

/** A real process that stands for a hook, or for an agent outside any terminal. */
export function idleProcess() {
  const child = spawn(IDLE, IDLE_ARGS, { stdio: "ignore" });
  const exited = once(child, "exit");
  const end = () => child.kill("SIGKILL") && exited;
  cleanUps.push(end);
  return { pid: child.pid as number, end };
}

/** A real foreground process in a real terminal, whose hook events the test reports. */
export async function terminalAgent(host: TestHost, cli?: CliName) {
  const folder = scratchFolder("project");
  const shell = await startShell({ cwd: folder, env: {} });
  cleanUps.push(shell.stop);
  shell.type(`sh -c 'echo "agent $$ is up"; exec sleep 300'\r`);
  const [, pid] = await shell.shows(/agent (\d+) is up/);
  return { shell, ...(await agentAt(host, Number(pid), folder, cli)) };
}

export async function agentAt(host: TestHost, pid: number, folder = scratchFolder("project"), cli: CliName = "claude") {
  let hook = idleProcess();

  async function report(event, more = {}) {
    host.clock.advance(10);
    const input = { cli, pid, folder, at: host.clock.now(), listener: hook.pid, event, ...more } as const;
    const { wait } = await host.agent.call("terminals.report", input);
    await host.settle();
    return wait;
  }

  const newest = async () => (await host.call("sessions.list", {})).items[0];
  await report({ type: "started" });
  const { id } = await newest();
  return {
    pid,
    report,
    session: async () => (await host.call("sessions.list", {})).items.find((session) => session.id === id),
    prompt: (text: string, byPerson = true) => report({ type: "prompted", text, byPerson }),
    endTurn: (message: string) => report({ type: "turn-ended", message }),
    showPermission: (call = "call-1", thread = "") =>
      report({
        type: "approval-shown",
        thread,
        call,
        topic: "permission",
        title: `Allow ${call}?`,
        body: "command: make",
      }),
    listen: (wait: string) => host.agent.call("terminals.wait", { wait }),
    async killHook() {
      await hook.end();
      hook = idleProcess();
    },
  };
}

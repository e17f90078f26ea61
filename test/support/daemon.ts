import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { HostClient } from "../../src/overseer/api/client";
import { readEndpoint } from "../../src/overseer/api/endpoint";
import { eventually } from "./eventually";
import { scratchFolder } from "./scratch";

export const CLI_PATH = join(__dirname, "..", "..", "dist", "cli.js");

const STOP_LIMIT_MS = 10_000;

interface Launch {
  /** Added to the home's environment. */
  env?: Record<string, string>;
  cliPath?: string;
  cwd?: string;
}

/**
 * A scratch Overseer home and a scratch HOME, for the built CLI. Its processes inherit no environment, not even PATH.
 * Call `stop` afterwards: it ends what was started here, and nothing else.
 */
export function scratchHome({ env: extraEnv = {}, home = scratchFolder("home") } = {}) {
  const userHome = scratchFolder("user");
  const env: Record<string, string> = { HOME: userHome, USERPROFILE: userHome, OVERSEER_HOME: home, ...extraEnv };
  const started: { child: ChildProcess; closed: Promise<unknown> }[] = [];

  /** Starts the CLI and leaves its stdin open. `output` grows as it prints. */
  function start(args: string[], launch: Launch = {}) {
    const child = spawn(process.execPath, [launch.cliPath ?? CLI_PATH, ...args], {
      env: { ...env, ...launch.env },
      cwd: launch.cwd ?? userHome,
    });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    child.stdin.on("error", () => {});
    const closed = once(child, "close").then(([code]) => ({ code: code as number | null, ...output }));
    started.push({ child, closed });
    return {
      pid: child.pid as number,
      child,
      output,
      /** Its exit code and all that it printed. */
      closed,
      /** Resolves once it has gone. */
      kill(signal: NodeJS.Signals = "SIGKILL") {
        child.kill(signal);
        return closed;
      },
    };
  }

  /** Runs the CLI to its end, and gives `{ code, stdout, stderr }`. */
  function run(args: string[], { input = "", ...launch }: Launch & { input?: string } = {}) {
    const { child, closed } = start(args, launch);
    child.stdin.end(input);
    return closed;
  }

  return {
    home,
    userHome,
    env,
    start,
    run,
    /** The person's client in this process, which is much quicker than a run of the CLI. */
    person: new HostClient(home, "person"),
    endpoint: () => readEndpoint(home),

    /** Runs a command that must succeed, with `--json`, and parses what it prints. */
    async json(args: string[]) {
      const { code, stdout, stderr } = await run([...args, "--json"]);
      if (code !== 0) throw new Error(`overseer ${args.join(" ")} exited with ${code}: ${stderr}`);
      return JSON.parse(stdout);
    },

    /** Resolves once the daemon is the host, or waits for another host to go. */
    async startDaemon(launch: Launch = {}) {
      const daemon = start(["daemon"], launch);
      const isUp = () => /is hosting|Waiting to take over/.test(daemon.output.stdout);
      await eventually(() => {
        if (!isUp() && daemon.child.exitCode === null) throw new Error("The daemon did not start in time.");
      }, 30_000);
      if (!isUp()) throw new Error(`The daemon did not start: ${(await daemon.closed).stderr}`);
      return daemon;
    },

    /** Newest first, so that no waiting daemon takes over. A daemon gets time to end its agents. */
    async stop() {
      for (const { child, closed } of started.splice(0).reverse()) {
        child.kill("SIGCONT");
        child.kill("SIGTERM");
        await Promise.race([closed, delay(STOP_LIMIT_MS, undefined, { ref: false })]);
        child.kill("SIGKILL");
        await closed;
      }
    },
  };
}

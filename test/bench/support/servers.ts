import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { readCredential } from "../../../src/overseer/api/connection";
import { CLI_PATH } from "../../support/daemon";
import { scratchFolder } from "../../support/scratch";

export type Server = Awaited<ReturnType<typeof start>>;

/** All that a measured process inherits. */
export const cleanEnvironment = () => ({ PATH: process.env.PATH, HOME: scratchFolder("user") });

export const startDaemon = (home: string) =>
  start([CLI_PATH, "daemon"], { OVERSEER_HOME: home }, () => readCredential(home, "person"));

export const startBareServer = () =>
  start([join(__dirname, "bare-server.cjs"), join(scratchFolder(), "lines")], {}, () => "none");

/** Resolves after the first answer. The host and the bare server are started, called and measured by the same code. */
async function start(args: string[], extraEnv: object, credential: () => string) {
  const env = { ...cleanEnvironment(), ...extraEnv };
  const spawnedAt = performance.now();
  const child = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const kill = () => child.kill("SIGKILL");
  process.on("exit", kill);
  void exited.then(() => process.off("exit", kill));
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.on("data", (line) => /http:\/\/[\d.:]+/.exec(line)?.map(resolve));
    void exited.then(() => reject(new Error(`${args.join(" ")} ended before it served.`)));
  });
  const agent = new Agent({ keepAlive: true });
  const headers = { authorization: `Bearer ${credential()}`, "content-type": "application/json" };

  /** Resolves to the milliseconds that it took. */
  async function call(operation: string, input: object = {}): Promise<number> {
    const sentAt = performance.now();
    const sent = request(`${url}/operations/${operation}`, { method: "POST", agent, headers });
    const [response] = await once(sent.end(JSON.stringify(input)), "response");
    const body = await text(response);
    assert.equal(response.statusCode, 200, body);
    return performance.now() - sentAt;
  }

  await call("host.status");
  return {
    startMs: performance.now() - spawnedAt,
    call,
    residentMb: () => (Number(execFileSync("ps", ["-o", "rss=", "-p", String(child.pid)])) * 1024) / 1e6,
    /** Of all its threads. Only Linux counts it finely enough. */
    cpuMs: () =>
      readdirSync(`/proc/${child.pid}/task`)
        .map((thread) => Number.parseInt(readFileSync(`/proc/${child.pid}/task/${thread}/schedstat`, "utf8"), 10) / 1e6)
        .reduce((sum, each) => sum + each),
    async stop(signal: NodeJS.Signals = "SIGTERM") {
      agent.destroy();
      child.kill(signal);
      await exited;
    },
  };
}

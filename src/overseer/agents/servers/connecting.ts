import { mkdir } from "node:fs/promises";
import { resolve } from "node:path";
import { findProgram } from "../../backends/find-command";
import type { Clock } from "../../base/clock";
import { messageOf } from "../../base/errors";
import { homePaths } from "../../base/home";
import { newId } from "../../base/ids";
import type { Log } from "../../base/log";
import { expandHome } from "../../base/paths";
import type { RunProcesses } from "../../sessions/run-processes";
import type { Agent, Agents } from "../agents";
import type { Sandboxes } from "../sandboxes";
import type { ClientEvents } from "./clients";
import { Connection } from "./connection";
import type { Definition, LocalServer } from "./definition";
import { secretsOf } from "./hiding";
import type { SignIns } from "./sign-ins";

export interface ConnectingNeeds {
  home: string;
  env: NodeJS.ProcessEnv;
  clock: Clock;
  log: Log;
  agents: Agents;
  sandboxes: Sandboxes;
  processes: RunProcesses;
  signIns: SignIns;
  onChange(): void;
}

/** A connection that is not open yet. A command will run in `folder`, in the agent's sandbox. */
export function newConnection(needs: ConnectingNeeds, agent: Agent, server: Definition, folder: string): Connection {
  const { agents, sandboxes, processes, signIns, log } = needs;
  const started: { runId: string; spawned: Promise<unknown> }[] = [];

  async function start(local: LocalServer, ended: AbortSignal) {
    await mkdir(homePaths(needs.home).agent(agent.id), { recursive: true, mode: 0o700 });
    const named = /[\\/]/.test(local.command) ? resolve(folder, expandHome(local.command)) : local.command;
    const program = await findProgram(named, { ...needs.env, ...local.env });
    if (!program) throw new Error(`The program "${local.command}" was not found. Its arguments belong in args.`);
    const plain = { command: program.file, args: local.args.map(expandHome), cwd: folder, env: program.env };
    const command = await sandboxes.wrap(agent, plain);
    ended.throwIfAborted();
    const runId = newId("run");
    const spawned = processes.spawn(runId, agents.ensureSession(agent).id, command);
    started.push({ runId, spawned: spawned.catch(() => {}) });
    return spawned;
  }

  return new Connection({
    ...needs,
    secrets: () => [...secretsOf(server), ...("url" in server ? signIns.secretsOf(server.url) : [])],
    async open(events: ClientEvents) {
      const { openLocal, openRemote } = await import("./clients");
      return "url" in server
        ? openRemote(server, signIns, events)
        : openLocal(await start(server, events.ended), events);
    },
    async cleanUp() {
      const endings = started.splice(0).map(({ runId, spawned }) => spawned.then(() => processes.end(runId)));
      await Promise.all(endings).catch((error: unknown) => log("warn", `Could not end a server: ${messageOf(error)}`));
    },
  });
}

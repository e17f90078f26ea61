import type { Agents } from "../agents/agents";
import type { Sandboxes } from "../agents/sandboxes";
import { OverseerError } from "../base/errors";
import type { Caller } from "../base/operation";
import { lineageOf } from "../base/process-table";
import type { HandOffs } from "../overseers/hand-off";
import { addClient } from "../sessions/clients";
import { projectOf } from "../sessions/project";
import type { RunProcesses } from "../sessions/run-processes";
import type { Runs } from "../sessions/runs";
import { isWorker, type Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import { EVERY_WORKERS_OPERATIONS } from "../workers/worker";
import type { Workers } from "../workers/workers";
import type { Credentials } from "./credentials";
import type { Identity } from "./dispatcher";

interface Needs {
  credentials: Credentials;
  sessions: Sessions;
  processes: RunProcesses;
  runs: Runs;
  sandboxes: Sandboxes;
  agents: Agents;
  handOffs: HandOffs;
  workers: Workers;
}

export interface McpClient {
  /** Its MCP session. */
  key: string;
  name: string;
  folder: string | undefined;
}

/** What a caller says of its own process. */
export interface CallingProcess {
  pid: number | undefined;
  /** The managed run whose environment it inherited. */
  run: string | undefined;
  /** The terminal agent whose environment it inherited. */
  agentPid: number | undefined;
}

function fixed(caller: Caller): Identity {
  const { role, sessionId, agent } = caller;
  return { role, key: sessionId ?? role, isSession: sessionId !== undefined, agent, caller: () => caller };
}

export const UNKNOWN_AGENT = fixed({ role: "agent", name: "agent" });

/** Who is calling. The credential decides; a caller's process can then only take rights away. */
export class Identities {
  constructor(private readonly needs: Needs) {}

  async identify(secret: string | undefined, from: CallingProcess): Promise<Identity> {
    const { credentials, sessions, runs, sandboxes } = this.needs;
    const managed = sessions.find(secret && (runs.sessionWith(secret) ?? sandboxes.sessionWith(secret)));
    if (managed) return this.ofSession(managed, true);
    const role = secret && credentials.roleOf(secret);
    if (!role)
      throw new OverseerError("unauthorized", "This request has no valid credential. Send one as a bearer token.");
    const above =
      (await this.sessionAbove(from.pid)) ?? this.sessionOfRun(from.run) ?? (await this.sessionAbove(from.agentPid));
    if (above) return this.ofSession(above, role === "person");
    // Whatever Overseer started, such as the tests of an audit or a run that is over, is not the person.
    return role === "person" && from.run === undefined ? fixed({ role, name: "person" }) : UNKNOWN_AGENT;
  }

  /** An agent that no process or run identifies is known by its MCP session. */
  async asClient({ key, name, folder }: McpClient): Promise<Identity> {
    const { sessions } = this.needs;
    const project = sessions.findByKey("client", key) ? null : await projectOf(folder);
    return {
      role: "agent",
      key,
      isSession: true,
      caller() {
        const session = sessions.findByKey("client", key) ?? addClient(sessions, { key, name, project });
        if (session.state === "ended") sessions.update(session.id, { state: "idle" });
        return { role: "agent", name: session.name, sessionId: session.id };
      },
    };
  }

  private ofSession(session: Session, mayOversee: boolean): Identity {
    if (isWorker(session)) {
      const only = [...EVERY_WORKERS_OPERATIONS, ...(this.needs.workers.ofSession(session.id)?.operations ?? [])];
      return { ...fixed({ role: "worker", name: session.name, sessionId: session.id }), only };
    }
    const agent = session.agent === null ? undefined : this.needs.agents.find(session.agent);
    const role = mayOversee && agent?.kind === "overseer" ? "overseer" : "agent";
    const caller: Caller = { role, name: session.name, sessionId: session.id, agent: agent?.id };
    return {
      ...fixed(caller),
      caller: () => {
        if (role === "overseer") this.needs.handOffs.noteCall(session.id);
        return caller;
      },
    };
  }

  /** The nearest one, since a terminal agent may have started the daemon that started this agent. */
  private async sessionAbove(pid: number | undefined): Promise<Session | undefined> {
    if (pid === undefined) return undefined;
    const { sessions, processes } = this.needs;
    for (const ancestor of await lineageOf(pid)) {
      const [terminal] = sessions.where("origin = 'terminal' AND pid = ? AND process_started_at = ?", [
        ancestor.pid,
        ancestor.startedAt,
      ]);
      const session = terminal ?? sessions.find(processes.sessionUnder([ancestor]));
      if (session) return session;
    }
    return undefined;
  }

  /** A command that an agent left in the background has lost its ancestors, and one in a sandbox has another pid. */
  private sessionOfRun(run: string | undefined): Session | undefined {
    return run ? this.needs.sessions.where("id IN (SELECT session_id FROM runs WHERE id = ?)", [run])[0] : undefined;
  }
}

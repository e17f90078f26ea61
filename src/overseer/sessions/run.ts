import { mkdir } from "node:fs/promises";
import type { AcpSession } from "../backends/acp-session";
import {
  type Backend,
  BackendFailure,
  type OpenedSession,
  type SessionRequest,
  type TurnListener,
  type TurnResult,
} from "../backends/backend";
import { findCommand } from "../backends/find-command";
import { type Clock, MINUTE_MS, SECOND_MS } from "../base/clock";
import { newId, newSecret } from "../base/ids";
import { LIMITS } from "../base/limits";
import type { RunProcesses } from "./run-processes";

const START_LIMIT_MS = MINUTE_MS;

/** Everything that decides how a managed session is started. */
export interface RunSpec {
  backend: Backend;
  model: string | null;
  briefing: string;
  folder: string;
  readOnly?: boolean;
}

export interface RunSurroundings {
  clock: Clock;
  processes: RunProcesses;
  /** The environment that every backend starts from. */
  env: NodeJS.ProcessEnv;
  /** How a session with this credential reaches our tools. */
  mcpFor(credential: string): SessionRequest["mcp"];
}

/** One life of a managed session's process. */
export class Run {
  readonly id = newId("run");
  readonly credential = newSecret();
  /** Rejects when the process exits or takes too long to start. It never resolves. */
  readonly died: Promise<never>;
  private die!: (failure: Error) => void;
  private acp: AcpSession | undefined;
  private spawning: Promise<unknown> | undefined;
  private ending = false;

  constructor(
    readonly sessionId: string,
    readonly spec: RunSpec,
    private readonly surroundings: RunSurroundings,
  ) {
    this.died = new Promise<never>((_, reject) => {
      this.die = reject;
    });
    this.died.catch(() => {});
  }

  async open(resume: string | null, costSoFarUsd = 0): Promise<OpenedSession> {
    const { model, briefing, folder, readOnly = false } = this.spec;
    const { clock, mcpFor } = this.surroundings;
    const cancelLimit = clock.after(START_LIMIT_MS, () => this.giveUp("did not open a session within a minute"));
    try {
      const spawning = this.spawn();
      this.spawning = spawning.catch(() => {});
      const acp = await spawning;
      return await this.whileAlive(
        acp.open({ cwd: folder, briefing, model, readOnly, resume, costSoFarUsd, mcp: mcpFor(this.credential) }),
      );
    } finally {
      cancelLimit();
    }
  }

  get isResuming(): boolean {
    return this.acp?.resuming === true;
  }

  prompt(text: string, listener: TurnListener): Promise<TurnResult> {
    return this.whileAlive(this.acp?.prompt(text, listener) ?? this.died);
  }

  /** Asks it to end the turn, whose `prompt` then resolves as cancelled. Between turns it does nothing. */
  cancel(): void {
    this.acp?.cancel();
  }

  /** Fails whatever waits on it, for a process that is alive and of no use. */
  giveUp(what: string): void {
    this.die(new BackendFailure("other", `${this.spec.backend.label} ${what}.`));
  }

  async end(): Promise<void> {
    this.ending = true;
    this.die(new Error("The run was ended."));
    await this.spawning;
    this.acp?.close();
    await this.surroundings.processes.end(this.id);
  }

  private async spawn(): Promise<AcpSession> {
    const { backend, folder } = this.spec;
    const { processes, env } = this.surroundings;
    const [command, { AcpSession }] = await Promise.all([
      findCommand(backend, env),
      import("../backends/acp-session"),
      mkdir(folder, { recursive: true, mode: 0o700 }),
    ]);
    if (this.ending) return this.died;
    const launch = { command, args: backend.args, cwd: folder, env: { ...env, ...backend.env } };
    const child = await processes.spawn(this.id, this.sessionId, launch);
    let lastWords = "";
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      lastWords = (lastWords + text).slice(-LIMITS.text);
    });
    child.once("exit", (code, signal) => {
      const how = signal ? `was ended by ${signal}` : `exited with code ${code}`;
      // Its last output is read a moment after the exit is reported.
      setImmediate(() => this.die(new BackendFailure("other", `${backend.label} ${how}.`, lastWords)));
    });
    this.acp = new AcpSession(backend, child);
    return this.acp;
  }

  /** A closed pipe says little, so it waits a moment for the exit code and last words that explain it. */
  private async whileAlive<Result>(work: Promise<Result>): Promise<Result> {
    try {
      return await Promise.race([work, this.died]);
    } catch (error) {
      if (error instanceof BackendFailure || this.ending) throw error;
      const cancel = this.surroundings.clock.after(SECOND_MS, () =>
        this.die(error instanceof Error ? error : new Error(String(error))),
      );
      return await this.died.finally(cancel);
    }
  }
}

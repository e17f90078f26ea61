import { rm } from "node:fs/promises";
import type { AcpSession } from "../backends/acp-session";
import {
  type Backend,
  BackendFailure,
  type McpAccess,
  type OpenedSession,
  type SessionRequest,
  type TurnListener,
  type TurnResult,
} from "../backends/backend";
import { watchProcess } from "../backends/backend-process";
import { prepareLaunch, runFilesFolder } from "../backends/launch";
import { type Cancel, type Clock, MINUTE_MS, SECOND_MS } from "../base/clock";
import { CREDENTIAL_VARIABLE } from "../base/home";
import { newId, newSecret } from "../base/ids";
import type { Sandbox } from "../sandbox/rules";
import { type Command, confine } from "../sandbox/sandbox";
import type { Background } from "./background";
import { ownTools, type PostMcp } from "./editor/own-tools";
import type { PermissionPolicy } from "./permission-policy";
import type { RunProcesses } from "./run-processes";

const START_LIMIT_MS = MINUTE_MS;
const CANCEL_LIMIT_MS = 30 * SECOND_MS;

/** Everything that decides how a managed session is started. */
export interface RunSpec extends PermissionPolicy {
  backend: Backend;
  model: string | null;
  briefing: string;
  readOnly?: boolean;
  sandbox?: Sandbox | undefined;
  /** Its other MCP servers. A CLI lists their tools once, so a new revision needs a new process. */
  servers?: { name: string; revision: string }[] | undefined;
  /** Nobody is asked for a permission: every request is refused. */
  isUnattended?: boolean;
  /** A message from the person interrupts its turn, and what it leaves running outlasts its process. */
  worksLong?: boolean;
  /** Any new message interrupts its turn. */
  readsAtOnce?: boolean;
}

export interface RunSurroundings {
  clock: Clock;
  processes: RunProcesses;
  /** Without it, nothing outlasts a run. */
  background?: Background;
  /** The environment that every backend starts from. */
  env: NodeJS.ProcessEnv;
  /** How a session with this credential reaches our tools. */
  mcpFor(credential: string): McpAccess;
  postMcp: PostMcp;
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
  private forgetCancelLimit: Cancel | undefined;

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

  async open(resume: string | null, costSoFarUsd = 0, briefing = this.spec.briefing): Promise<OpenedSession> {
    const { model, folder, ownFolder, readOnly = false } = this.spec;
    const { clock, mcpFor, postMcp } = this.surroundings;
    const cancelLimit = clock.after(START_LIMIT_MS, () => this.giveUp("did not open a session within a minute"));
    try {
      const request = {
        cwd: folder,
        ownFolder,
        briefing,
        model,
        readOnly,
        resume,
        costSoFarUsd,
        mcp: mcpFor(this.credential),
      };
      const listOwnTools = this.spec.backend.quirks ? undefined : ownTools(postMcp, this.credential).list;
      const spawning = this.spawn({ ...request, listOwnTools, servers: this.spec.servers?.map(({ name }) => name) });
      this.spawning = spawning.catch(() => {});
      return await this.whileAlive((await spawning).open());
    } finally {
      cancelLimit();
    }
  }

  get isResuming(): boolean {
    return this.acp?.resuming === true;
  }

  get wasCompactedWhileIdle(): boolean {
    return this.acp?.wasCompactedWhileIdle === true;
  }

  async prompt(text: string, listener: TurnListener): Promise<TurnResult> {
    try {
      return await this.whileAlive(this.acp?.prompt(text, listener) ?? this.died);
    } finally {
      this.forgetCancelLimit?.();
      this.forgetCancelLimit = undefined;
      this.acp?.endTurn();
    }
  }

  /** Asks it to end the turn, whose `prompt` then resolves as cancelled. Between turns it does nothing. */
  cancel(): void {
    if (!this.acp?.cancel()) return;
    this.forgetCancelLimit ??= this.surroundings.clock.after(CANCEL_LIMIT_MS, () =>
      this.giveUp("did not end its turn within 30 seconds of being told to"),
    );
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
    const { background, processes } = this.surroundings;
    await (background?.release(this.id) ?? processes.end(this.id));
    await rm(runFilesFolder(this.surroundings.env, this.sessionId), { recursive: true, force: true });
  }

  private async spawn(request: SessionRequest): Promise<AcpSession> {
    const { backend } = this.spec;
    const { processes, env, clock } = this.surroundings;
    const [{ launch, quirks }, { AcpSession }] = await Promise.all([
      prepareLaunch(backend, { request, env, clock, filesFolder: runFilesFolder(env, this.sessionId) }),
      import("../backends/acp-session"),
    ]);
    const command = await this.confined({ ...launch, env: { ...launch.env, ...this.spec.env } });
    if (this.ending) return this.died;
    const child = await processes.spawn(this.id, this.sessionId, command);
    this.acp = new AcpSession(backend, quirks, request, watchProcess(backend, child, this.die));
    return this.acp;
  }

  /** A sandbox hides the credential files, so there the overseer command is given the run's own. */
  private async confined(launch: Command): Promise<Command> {
    const { sandbox } = this.spec;
    if (!sandbox) return launch;
    const writable = [...sandbox.writable, runFilesFolder(this.surroundings.env, this.sessionId)];
    return confine(
      { ...sandbox, writable },
      { ...launch, env: { ...launch.env, [CREDENTIAL_VARIABLE]: this.credential } },
    );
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

import { join } from "node:path";
import { readCredential } from "../../../src/overseer/api/connection";
import { startHost } from "../../../src/overseer/host/host";
import { intercept, MemoryDisk, type Step } from "../../support/faulty-disk";
import { loop } from "./loop";
import type { Process } from "./processes";
import { machine } from "./seams";
import type { Time } from "./time";

/** Thrown at a caller whose own process has ended. */
export class Gone extends Error {}

export interface Caller {
  /** A credential's file, or a run's own. */
  credential: "person" | "agent" | (string & {});
  process?: Process;
  client?: { key: string; name: string; folder: string };
}

/** One host after another on one home, and the calls that reach whichever is serving. */
export class Hosting {
  disk = new MemoryDisk();
  /** Sees each step that would change the disk. */
  onDiskStep = (step: Step) => step.perform();
  onServe = (_served) => {};
  onLog = (_level: string, _message: string) => {};
  hasCrashed = false;
  starts = 0;
  served;
  private host;
  private lock = { isHeld: () => false, release: async () => {} };
  private readonly calls = new Set<AbortController>();
  private readonly waiting: (() => void)[] = [];
  private secrets: Record<string, string> = {};
  private keys = 0;

  constructor(
    readonly home: string,
    private readonly time: Time,
  ) {}

  /** Rejects as the product does. After a crash on the way, it does not. */
  async start(kind: "window" | "daemon"): Promise<void> {
    const lock = { isHeld: () => this.lock === lock && !this.hasCrashed, release: async () => {} };
    Object.assign(this, { lock, hasCrashed: false, host: undefined, starts: this.starts + 1 });
    machine.onClose = () => void (this.lock === lock && this.cutCalls());
    machine.onServe = (served) => {
      if (!lock.isHeld()) return;
      this.served = served;
      this.secrets = { person: readCredential(this.home, "person"), agent: readCredential(this.home, "agent") };
      this.onServe(served);
      for (const resume of this.waiting.splice(0)) resume();
    };
    const starting = startHost(lock, {
      ...{ home: this.home, kind, runtime: process.execPath, cliPath: join(this.home, "no-cli.js") },
      ...{ env: { PATH: process.env.PATH }, clock: this.time.hostsClock, loadPerCore: () => 0 },
      disk: intercept(this.disk, (step) => this.onDiskStep(step)),
      log: (level, message) => lock.isHeld() && this.onLog(level, message),
    }).then((host) => Object.assign(this, { host }));
    starting.catch(() => {});
    await loop.rest();
    if (!this.hasCrashed) await starting;
  }

  async stop(): Promise<void> {
    let isStopped = false;
    void this.host.stop("it was asked to").then(() => (isStopped = true));
    await loop.rest();
    if (!isStopped && !this.hasCrashed) throw new Error("The host does not stop when it is asked to.");
    this.time.dropHostsTimers();
  }

  /** From this moment the host has no disk, no timers, no callers and no children. */
  crash(): void {
    this.hasCrashed = true;
    loop.isFrozen = true;
    this.cutCalls();
  }

  /** Lets what is left of a crashed host run out, which frees its memory. */
  async bury(): Promise<void> {
    void this.host?.stop("it crashed");
    await loop.rest();
    this.time.dropHostsTimers();
    loop.isFrozen = false;
  }

  newKey(): string {
    return `key-${++this.keys}`;
  }

  /** As our clients do, it repeats a call that was cut off, with the same key, to the next host. */
  async call(caller: Caller, name: string, input: object = {}, requestKey = this.newKey()) {
    for (;;) {
      if (!this.served) await new Promise<void>((resume) => this.waiting.push(resume));
      if (caller.process && !machine.processes.find(caller.process.pid)) throw new Gone();
      const call = new AbortController();
      this.calls.add(call);
      const attempt = this.attempt(caller, { name, input, requestKey, abandoned: call.signal });
      await new Promise((over) => {
        attempt.then(over, over);
        call.signal.onabort = over;
      });
      this.calls.delete(call);
      if (caller.process && !machine.processes.find(caller.process.pid)) throw new Gone();
      if (!call.signal.aborted) return attempt;
    }
  }

  async identify({ credential, client }: Caller) {
    const { identities } = this.served;
    return client ? identities.asClient(client) : identities.identify(this.secrets[credential] ?? credential, {});
  }

  private async attempt(caller: Caller, call) {
    const { dispatcher } = this.served;
    return dispatcher.call({ ...call, identity: await this.identify(caller) });
  }

  private cutCalls(): void {
    this.served = undefined;
    for (const call of this.calls) call.abort();
  }
}

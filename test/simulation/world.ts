import { createHash } from "node:crypto";
import { join } from "node:path";
import { MINUTE_MS, SECOND_MS } from "../../src/overseer/base/clock";
import { codeOf } from "../../src/overseer/base/errors";
import type { PowerLoss } from "../support/faulty-disk";
import { Facts } from "./facts";
import { Gone, Hosting } from "./machine/hosting";
import { loop } from "./machine/loop";
import { Processes } from "./machine/processes";
import { machine } from "./machine/seams";
import { Time } from "./machine/time";
import { Random } from "./random";

// The nights on which these zones change their clocks. Lord Howe moves by half an hour, and Santiago at midnight.
const CLOCK_CHANGES = [
  ["America/New_York", "2030-03-10T07:00Z"],
  ["America/New_York", "2030-11-03T06:00Z"],
  ["Europe/London", "2030-03-31T01:00Z"],
  ["Europe/London", "2030-10-27T01:00Z"],
  ["Australia/Lord_Howe", "2030-04-06T15:00Z"],
  ["Australia/Lord_Howe", "2030-10-05T15:30Z"],
  ["America/Santiago", "2030-04-07T03:00Z"],
  ["America/Santiago", "2030-09-08T04:00Z"],
];

/** One seed's machine: its time, its hosts, and the record of what happened on it. */
export class World {
  readonly random: Random;
  readonly zone: string;
  readonly time: Time;
  readonly hosting: Hosting;
  readonly facts: Facts;
  readonly processes = new Processes();
  /** The first thing that went wrong outside a check. */
  fault: unknown;
  /** What the next crash does to the disk. Without it only the host's process dies. */
  powerLoss: PowerLoss | undefined;
  isDiskFaulty = false;
  /** Called after each spell with no host. */
  onOutage = (_forMs: number) => {};
  private readonly history = createHash("sha256");

  constructor(
    readonly seed: number,
    readonly folder: string,
    private readonly onNote: (line: string) => void,
  ) {
    this.random = new Random(Math.imul(seed, 0x9e3779b1));
    const [zone, changesAt] = this.random.pick(CLOCK_CHANGES);
    process.env.TZ = this.zone = zone;
    this.time = new Time(Date.parse(changesAt) - this.random.below(8 * 60) * MINUTE_MS);
    this.facts = new Facts(this.time);
    this.hosting = new Hosting(join(folder, "home"), this.time);
    this.hosting.onLog = (level, message) => {
      onNote(`  log: ${level}: ${message}`);
      if (level === "error" && !this.isDiskFaulty) this.fail(new Error(`The host logged an error: ${message}`));
    };
    Object.assign(machine, { entropy: new Random(~seed), processes: this.processes, projects: new Map() });
  }

  /** Adds a line to the history that a replay must repeat. */
  note(line: string): void {
    const stamped = `${(this.time.trueMs / MINUTE_MS).toFixed(2)} ${line.replaceAll(this.folder, "")}`;
    this.history.update(stamped);
    this.onNote(stamped);
  }

  get digest(): string {
    return this.history.copy().digest("hex").slice(0, 16);
  }

  readonly fail = (error: unknown): void => {
    if (!(error instanceof Gone)) this.fault ??= error;
  };

  /** Starts somebody's work, which goes on as time passes. Only a refusal that a faulty disk explains may end it. */
  begin(work: () => Promise<unknown>): void {
    work().catch((error) => (codeOf(error) === "storage" && this.isDiskFaulty) || this.fail(error));
  }

  /** Resolves when a host is serving and everything is at rest. */
  async settle(): Promise<void> {
    await loop.rest();
    while (this.hosting.hasCrashed) await this.recover();
    if (this.fault) throw this.fault;
  }

  async pass(forMs: number): Promise<void> {
    const endMs = this.time.trueMs + forMs;
    while (this.time.fireNextBy(endMs)) await this.settle();
  }

  /** Starts the next host, after this long with none. */
  async startHost(downMs: number): Promise<void> {
    this.time.sleep(downMs);
    this.facts.noteOutage(downMs);
    this.onOutage(downMs);
    await this.hosting.start(this.random.pick(["window", "daemon"] as const)).catch((error) => {
      if (!this.isDiskFaulty) throw error;
      this.note("the host cannot start, so the person mends the disk");
      this.hosting.disk.capacityBytes = Infinity;
      this.hosting.onDiskStep = (step) => step.perform();
      return this.hosting.start("daemon");
    });
  }

  private async recover(): Promise<void> {
    const { hosting, processes, powerLoss, random } = this;
    this.note(powerLoss ? `the power goes: ${JSON.stringify(powerLoss)}` : "the host crashes, and another takes over");
    this.facts.count(powerLoss ? "power cuts" : "failovers");
    this.powerLoss = undefined;
    if (powerLoss) hosting.disk = hosting.disk.afterPowerLoss(powerLoss);
    if (powerLoss) for (const each of processes.all()) processes.end(each);
    await hosting.bury();
    await this.startHost(powerLoss ? random.pick([1, 5, 40]) * MINUTE_MS : random.below(3 * SECOND_MS));
  }
}

import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import { type CallOptions, HostClient } from "../overseer/api/client";
import { joinHost } from "../overseer/api/host-events";
import type { InputOf, OperationName, OutputOf } from "../overseer/api/operations";
import { UnreachableHost } from "../overseer/api/unreachable-host";
import { SECOND_MS } from "../overseer/base/clock";
import { codeOf, messageOf, OverseerError } from "../overseer/base/errors";
import type { Log } from "../overseer/base/log";
import type { Prompted } from "../overseer/windows/windows";
import { EVERYTHING, type HostAccess } from "./host-access";
import type { HostThread } from "./host-thread";
import type { LinkStatus } from "./link-status";

const CONNECTING: LinkStatus = { state: "connecting", message: "Connecting to Overseer's host…" };
const QUICK_TRIES = 100;
const QUICK_GAP_MS = 50;
const PING_GAP_MS = 5 * SECOND_MS;

/** This window as a client of the host, whichever process that is from one moment to the next. */
export class HostLink implements HostAccess, vscode.Disposable {
  readonly window = randomUUID();
  status = CONNECTING;
  private readonly statuses = new vscode.EventEmitter<LinkStatus>();
  private readonly changes = new vscode.EventEmitter<ReadonlySet<string>>();
  private readonly prompts = new vscode.EventEmitter<Prompted>();
  readonly onStatus = this.statuses.event;
  readonly onChange = this.changes.event;
  readonly onPrompted = this.prompts.event;
  private readonly client: HostClient;
  private readonly unreachable: UnreachableHost;
  private readonly disposed = new AbortController();

  constructor(
    readonly home: string,
    private readonly thread: HostThread,
    private readonly log: Log,
  ) {
    this.client = new HostClient(home, "person", { noHostMs: 15 * SECOND_MS });
    this.unreachable = new UnreachableHost(home, () => performance.now());
    void this.stayJoined();
  }

  async call<Name extends OperationName>(
    name: Name,
    input: InputOf<Name>,
    options?: CallOptions,
  ): Promise<OutputOf<Name>> {
    if (this.status.state === "failed") throw new OverseerError("no-host", this.status.message);
    return this.client.call(name, input, options);
  }

  dispose(): void {
    this.disposed.abort();
    for (const emitter of [this.statuses, this.changes, this.prompts]) emitter.dispose();
  }

  private async stayJoined(): Promise<void> {
    for (let tries = 0; !this.disposed.signal.aborted; tries++) {
      try {
        await this.joinUntilGone();
        tries = 0;
        this.setStatus(CONNECTING);
      } catch (error) {
        // If this window's own thread got as far as failing, nobody is sitting on the lock.
        const isRefused = codeOf(error) === "no-host" && !this.thread.failure;
        const stuck = isRefused ? await this.unreachable.noteRefusal().catch(() => undefined) : undefined;
        this.setStatus(this.statusAfter(stuck ?? error));
      }
      await delay(tries < QUICK_TRIES ? QUICK_GAP_MS : SECOND_MS / 2);
    }
  }

  private async joinUntilGone(): Promise<void> {
    const { endpoint, gone } = await joinHost(
      this.home,
      this.window,
      (event) => (event.type === "changed" ? this.changes.fire(new Set(event.topics)) : this.prompts.fire(event)),
      this.disposed.signal,
    );
    this.log("info", `Joined the host: ${endpoint.kind}, process ${endpoint.pid}, version ${endpoint.version}.`);
    this.thread.noteHealthy();
    this.unreachable.noteAnswer();
    this.setStatus({ state: "connected" });
    const left = new AbortController();
    void this.pingUntil(left.signal);
    await gone;
    left.abort();
    this.log("info", "The host has gone.");
  }

  /** A frozen host keeps its connections open, so only a question shows that it has stopped. */
  private async pingUntil(left: AbortSignal): Promise<void> {
    for (let misses = 0; !left.aborted; ) {
      try {
        await delay(misses === 0 ? PING_GAP_MS : 0, undefined, { signal: left });
        const { storageRefusal } = await this.client.call(
          "host.status",
          {},
          { noHostMs: 0, lostHostMs: 0, answerLimitMs: PING_GAP_MS },
        );
        misses = 0;
        if (!left.aborted) this.setStatus({ state: "connected", ...(storageRefusal && { storageRefusal }) });
      } catch (error) {
        // One miss may be this window's own sleep.
        misses = codeOf(error) === "not-responding" ? misses + 1 : 0;
        if (misses >= 2 && !left.aborted) this.setStatus(this.statusAfter(error));
      }
    }
  }

  private statusAfter(error: unknown): LinkStatus {
    const code = codeOf(error);
    if (code === "not-responding") return { state: "not-responding", message: messageOf(error) };
    if (code === "version") return { state: "other-version", message: messageOf(error) };
    const failure = this.thread.failure ?? (code === "no-host" ? undefined : messageOf(error));
    return failure ? { state: "failed", message: failure } : CONNECTING;
  }

  private setStatus(status: LinkStatus): void {
    if (this.disposed.signal.aborted || JSON.stringify(status) === JSON.stringify(this.status)) return;
    this.status = status;
    this.statuses.fire(status);
    if (status.state === "connected") this.changes.fire(new Set([EVERYTHING]));
  }
}

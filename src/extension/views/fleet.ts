import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import type { OutputOf } from "../../overseer/api/operations";
import type { Log } from "../../overseer/base/log";
import { follow, serially } from "../follow";
import type { HostAccess } from "../host-access";

// The trees show this many. The panels page through the rest.
const TREE_ROWS = 200;
// A new card changes again as it is announced. One listing serves both, and leaves the badges to be drawn first.
const LISTING_REST_MS = 60;
// Reading a listing is the longest thing that this thread does, and nobody reads a tree faster than this.
const LISTING_GAP_MS = 200;

export type AgentView = OutputOf<"agents.list">["items"][number];
export type SessionView = OutputOf<"sessions.list">["items"][number];
export type CardView = OutputOf<"inbox.list">["items"][number];

/** The latest that the host said of agents, sessions and the inbox, fetched once for the trees and the status bar. */
export class Fleet implements vscode.Disposable {
  agents: OutputOf<"agents.list"> = { items: [], paused: false };
  sessions: SessionView[] = [];
  inbox: OutputOf<"inbox.list"> = { items: [], next: null, total: 0, blocking: 0, travelling: 0 };
  crews: OutputOf<"crews.list">["items"] = [];
  hasWorkers = false;
  isDaemon = false;
  watchTerminals = true;
  doNotDisturbUntil: number | null = null;
  private latestCounts: OutputOf<"inbox.counts"> | undefined;
  private listing: NodeJS.Timeout | undefined;
  private readonly updates = new vscode.EventEmitter<void>();
  readonly onUpdate = this.updates.event;
  private readonly listeners: vscode.Disposable;

  constructor(host: HostAccess, log: Log) {
    const keep = (topics: string[], fetch: () => Promise<unknown>) =>
      follow(host, topics, () => fetch().then(() => this.updates.fire()), log);
    const list = serially(async () => {
      this.inbox = await host.call("inbox.list", { limit: TREE_ROWS });
      this.updates.fire();
      await delay(LISTING_GAP_MS);
    }, log);
    this.listeners = vscode.Disposable.from(
      this.updates,
      host.onStatus(() => this.updates.fire()),
      keep(["agents", "sessions", "settings", "spend_pauses", "wakes", "windows"], async () => {
        this.agents = await host.call("agents.list", {});
      }),
      keep(["sessions", "deliveries", "settings", "windows"], async () => {
        this.sessions = (await host.call("sessions.list", { limit: TREE_ROWS })).items;
      }),
      keep(["cards"], async () => {
        // An older host has no such operation.
        this.latestCounts = await host.call("inbox.counts", {}).catch(() => undefined);
        this.listing ??= setTimeout(() => {
          this.listing = undefined;
          list();
        }, LISTING_REST_MS);
      }),
      keep(["settings"], async () => {
        const { settings } = await host.call("settings.get", {});
        this.watchTerminals = settings.watchTerminals;
        this.doNotDisturbUntil = settings.doNotDisturbUntil;
      }),
      keep(["crews"], async () => {
        this.crews = (await host.call("crews.list", {})).items;
      }),
      keep(["workers"], async () => {
        this.hasWorkers = (await host.call("workers.list", { limit: 1 })).items.length > 0;
      }),
      keep([], async () => {
        this.isDaemon = (await host.call("host.status", {})).kind === "daemon";
      }),
    );
  }

  /** These are a moment newer than `inbox`. */
  get counts(): OutputOf<"inbox.counts"> {
    return this.latestCounts ?? this.inbox;
  }

  /** A card on its way to an overseer is listed, but a badge that flickered for each would be an interruption. */
  get badge(): number {
    return this.counts.total - this.counts.travelling;
  }

  dispose(): void {
    clearTimeout(this.listing);
    this.listeners.dispose();
  }
}

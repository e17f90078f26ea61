import { MINUTE_MS } from "../../base/clock";
import { OverseerError } from "../../base/errors";
import { homePaths } from "../../base/home";
import { digest } from "../../base/ids";
import { type DueAt, earliest } from "../../base/reconcile";
import type { Cards } from "../../inbox/cards";
import { isInTurn, raisedBy } from "../../sessions/session";
import type { Settings } from "../../settings/settings";
import type { Trust } from "../../windows/windows";
import type { Agent } from "../agents";
import { policyOf } from "../keeping";
import type { Server, ServerCatalog } from "./catalog";
import { type ConnectingNeeds, newConnection } from "./connecting";
import type { Connection } from "./connection";
import { fingerprintOf } from "./definition";
import type { ServerVetting } from "./vetting";

const SIGN_IN = "server-sign-in";
// How long a server that the person checked stays up for an agent that is off or asleep.
const CHECKED_FOR_MS = MINUTE_MS;

interface Needs extends ConnectingNeeds {
  settings: Settings;
  cards: Cards;
  serverCatalog: ServerCatalog;
  vetting: ServerVetting;
  trust(): Trust;
}

interface Kept {
  connection: Connection;
  /** All that it was started with. */
  launch: string;
  url: string | undefined;
  checkedUntil: number;
  /** The person has had the card, since it last worked. */
  hasAskedToSignIn?: boolean;
}

/** Keeps a connection to each MCP server of each agent that is awake, and none for the others. */
export class Servers {
  private readonly kept = new Map<string, Kept>();
  private readonly closing = new Set<Promise<unknown>>();

  constructor(private readonly needs: Needs) {}

  /** What an agent's process is started with. It changes whenever that process would offer other tools. */
  specOf(agent: Agent): { name: string; revision: string }[] | undefined {
    const spec = this.usable(agent).map((server) => {
      const revision = `${fingerprintOf(server.definition)} ${this.keep(agent, server).connection.revision}`;
      return { name: server.name, revision };
    });
    return spec.length > 0 ? spec : undefined;
  }

  connectionOf(agent: Agent, server: Server): Connection | undefined {
    return server.bar ? undefined : this.keep(agent, server).connection;
  }

  /** Connects afresh, whether or not the agent is awake. */
  check(agent: Agent, server: Server): Connection {
    const { clock, trust } = this.needs;
    if (server.bar) throw new OverseerError("refused", `${server.name} is ${server.bar}, so it was not checked.`);
    if (trust() === "untrusted") throw new OverseerError("refused", "No server starts in an untrusted workspace.");
    const kept = this.keep(agent, server);
    kept.checkedUntil = clock.now() + CHECKED_FOR_MS;
    void kept.connection.reopen();
    return kept.connection;
  }

  /** Every agent that has this address connects again, signed in or out. */
  noteSignIn(url: string): void {
    const { cards, signIns } = this.needs;
    if (signIns.find(url)) cards.withdraw(cards.findOpen(SIGN_IN, digest(url)), "You signed in.");
    for (const kept of this.kept.values())
      if (kept.url === url && kept.connection.state !== "idle") void kept.connection.reopen();
  }

  async reconcile(): Promise<DueAt> {
    const { agents, serverCatalog, vetting } = this.needs;
    const wanted = new Set<Kept>();
    const dueAts: DueAt[] = [];
    const listed = agents.all().map((agent) => ({ agent, ...serverCatalog.of(agent) }));
    for (const { agent, servers } of listed) {
      for (const server of servers.filter(({ bar }) => !bar)) {
        const kept = this.keep(agent, server);
        wanted.add(kept);
        dueAts.push(this.tend(agent, server.name, kept));
      }
    }
    for (const [key, kept] of this.kept) if (!wanted.has(kept)) this.drop(key);
    for (const { agent, servers, problems } of listed) {
      const session = agent.kind === "agent" && agents.findSession(agent);
      if (!session) continue;
      // In the middle of a turn the file may be half written.
      if (!isInTurn(session)) vetting.report(agent, session, problems);
      await vetting.askAbout(agent, session, servers);
    }
    return earliest(dueAts);
  }

  async stop(): Promise<void> {
    for (const key of [...this.kept.keys()]) this.drop(key);
    await Promise.all(this.closing);
  }

  private tend(agent: Agent, name: string, kept: Kept): DueAt {
    const { connection, url, checkedUntil } = kept;
    const { agents, settings, clock, cards, trust } = this.needs;
    const session = agents.findSession(agent);
    const mayRun = !settings.read().paused && trust() !== "untrusted";
    if (!session || !agent.switchedOn || session.isAsleep || !mayRun) {
      if (checkedUntil > clock.now() && !session?.archivedWhile) return checkedUntil;
      if (connection.state === "connected" || connection.state === "connecting") void connection.close();
      return undefined;
    }
    if (trust() === "unknown") return undefined;
    if (connection.state === "idle" || (connection.retryAt ?? Number.POSITIVE_INFINITY) <= clock.now())
      void connection.reopen();
    if (connection.state === "connected") kept.hasAskedToSignIn = false;
    if (url && connection.state === "needs-sign-in" && !kept.hasAskedToSignIn) {
      const body = `Choose "Sign in" under MCP servers in ${agent.name}'s settings, or run:\n\noverseer servers sign-in ${name} --agent ${JSON.stringify(agent.name)}\n\nOne sign-in serves every agent.`;
      const title = `The MCP server ${name} needs you to sign in`;
      if (!cards.findOpen(SIGN_IN, digest(url)))
        cards.raise({ kind: "alert", topic: SIGN_IN, key: digest(url), title, body, ...raisedBy(session) });
      kept.hasAskedToSignIn = true;
    }
    return connection.retryAt;
  }

  private usable(agent: Agent): Server[] {
    return this.needs.serverCatalog.of(agent).servers.filter(({ bar }) => !bar);
  }

  private keep(agent: Agent, { name, definition }: Server): Kept {
    const { home, settings, sandboxes } = this.needs;
    const key = `${agent.id} ${name}`;
    const { folder } = policyOf(agent, settings.read(), homePaths(home).agent(agent.id));
    const url = "url" in definition ? definition.url : undefined;
    const launch = JSON.stringify([definition, !url && [folder, sandboxes.of(agent)]]);
    const known = this.kept.get(key);
    if (known?.launch === launch) return known;
    this.drop(key);
    const kept = { connection: newConnection(this.needs, agent, definition, folder), launch, url, checkedUntil: 0 };
    this.kept.set(key, kept);
    return kept;
  }

  private drop(key: string): void {
    const closed = this.kept.get(key)?.connection.close();
    this.kept.delete(key);
    if (!closed) return;
    this.closing.add(closed);
    void closed.then(() => this.closing.delete(closed));
  }
}

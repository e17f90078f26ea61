import { type Clock, MINUTE_MS, SECOND_MS } from "../../base/clock";
import type { ClientEvents, OpenClient } from "./clients";
import { explain, statusOf } from "./explaining";
import { hide } from "./hiding";
import { NeedsSignIn } from "./sign-ins";

const RETRY_GAPS_MS = [MINUTE_MS, 5 * MINUTE_MS, 15 * MINUTE_MS];
const LEAST_GAP_MS = 10 * SECOND_MS;
// How a server that has restarted answers an old session. It has not acted on the request.
const LOST_SESSION = [400, 404];

export type ConnectionState = "idle" | "connecting" | "connected" | "failed" | "needs-sign-in";

interface Needs {
  clock: Clock;
  open(events: ClientEvents): Promise<OpenClient>;
  /** Ends whatever `open` started. */
  cleanUp(): Promise<void>;
  secrets(): string[];
  onChange(): void;
}

/** One agent's connection to one MCP server. It can be closed and opened again, and remembers what it last found. */
export class Connection {
  state: ConnectionState = "idle";
  error: string | null = null;
  tools: Awaited<ReturnType<OpenClient["listTools"]>> = [];
  opened: OpenClient | undefined;
  /** Counts the times that what its agent was offered went out of date. */
  revision = 0;
  private offered: string | undefined;
  private life = new AbortController();
  private cleaned: Promise<void> = Promise.resolve();
  private opening: Promise<void> = Promise.resolve();
  private failures = 0;
  private failedAt = 0;

  constructor(private readonly needs: Needs) {}

  get retryAt(): number | undefined {
    const gapMs = RETRY_GAPS_MS[Math.min(this.failures, RETRY_GAPS_MS.length) - 1] ?? 0;
    return this.state === "failed" ? this.failedAt + gapMs : undefined;
  }

  /** Connects, unless it is connected or has only just failed to. Never rejects. */
  ensureOpen(): Promise<void> {
    const isTooSoon = this.failures > 1 && Math.abs(this.needs.clock.now() - this.failedAt) < LEAST_GAP_MS;
    return this.state === "idle" || (this.state === "failed" && !isTooSoon) ? this.reopen() : this.opening;
  }

  reopen(): Promise<void> {
    const closed = this.close("connecting");
    this.opening = this.open(this.life.signal, closed);
    return this.opening;
  }

  close(state: ConnectionState = "idle", error: string | null = null): Promise<void> {
    this.life.abort();
    this.life = new AbortController();
    this.opened = undefined;
    this.set(state, error);
    this.cleaned = Promise.all([this.cleaned, this.needs.cleanUp()]).then(() => {});
    return this.cleaned;
  }

  /** The tools as they stand, for its agent. If they later differ, the agent's process has to ask again. */
  offerTools() {
    this.offered = JSON.stringify(this.tools);
    return this.hidden(this.tools);
  }

  async ask(
    method: string,
    params: Record<string, unknown> | undefined,
    abandoned: AbortSignal,
    isRepeat = false,
  ): Promise<Record<string, unknown>> {
    await this.ensureOpen();
    const { opened, life } = this;
    if (!opened) throw new Error(this.whyNotOpen());
    try {
      const result = await opened.ask(method, params, abandoned);
      this.failures = 0;
      return this.hidden(result);
    } catch (error) {
      if (!isRepeat && LOST_SESSION.includes(statusOf(error) ?? 0)) {
        if (!life.signal.aborted) void this.reopen();
        return this.ask(method, params, abandoned, true);
      }
      if (error instanceof NeedsSignIn || error instanceof TypeError) await this.fail(life.signal, error);
      throw new Error(life.signal.aborted ? this.whyNotOpen() : await explain(error, this.needs.secrets()));
    }
  }

  private async open(ended: AbortSignal, closed: Promise<void>): Promise<void> {
    const refresh = async (opened: OpenClient | undefined) => {
      const tools = await opened?.listTools();
      if (!tools || ended.aborted) return;
      Object.assign(this, { opened, tools });
      if (this.offered !== undefined && this.offered !== JSON.stringify(tools)) {
        this.offered = undefined;
        this.revision++;
      }
      this.set("connected", null);
    };
    try {
      await closed;
      const onLost = (error: Error) => void this.fail(ended, error);
      await refresh(await this.needs.open({ ended, onLost, onToolsChanged: () => refresh(this.opened).catch(onLost) }));
    } catch (error) {
      await this.fail(ended, error);
    }
  }

  private async fail(ended: AbortSignal, error: unknown): Promise<void> {
    const why = error instanceof NeedsSignIn ? null : await explain(error, this.needs.secrets());
    if (ended.aborted) return;
    this.failures++;
    this.failedAt = this.needs.clock.now();
    void this.close(why === null ? "needs-sign-in" : "failed", why);
  }

  private whyNotOpen(): string {
    if (this.state === "needs-sign-in") return "It needs the person to sign in. Ask them to, and look for no token.";
    return this.error ?? "It was disconnected.";
  }

  private hidden<Value>(value: Value): Value {
    const secrets = this.needs.secrets();
    return JSON.parse(JSON.stringify(value), (_key, part) => (typeof part === "string" ? hide(part, secrets) : part));
  }

  private set(state: ConnectionState, error: string | null): void {
    Object.assign(this, { state, error });
    this.needs.onChange();
  }
}

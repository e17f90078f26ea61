import { type Clock, MINUTE_MS } from "../base/clock";
import { type DueAt, earliest } from "../base/reconcile";
import type { Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import { STALLED_AFTER_MINUTES } from "../sessions/silence";
import { ageOf, processesUnder } from "./recognising/running-agents";
import type { Screens } from "./screen/screens";

const STALLED_AFTER_MS = STALLED_AFTER_MINUTES * MINUTE_MS;
// Our own hooks, and what keeps a Mac awake during a turn.
const NO_TOOL = / hook (?:claude|codex|gemini|opencode)\b|\bcaffeinate\b/;

/** Marks a terminal agent as stalled while it works with no sign of it, unless a tool call explains that. */
export class Stalls {
  /** Not stored, since every tool call moves it. A new host counts from its own start. */
  private readonly signs = new Map<string, number>();

  constructor(private readonly needs: { clock: Clock; sessions: Sessions; screens: Screens }) {}

  /** Any hook is a sign of life, whether or not it changes the state. */
  noteSign(session: Session): void {
    this.signs.set(session.id, this.needs.clock.now());
    if (session.state === "stalled") this.needs.sessions.update(session.id, { state: "working", detail: null });
  }

  async reconcile(): Promise<DueAt> {
    const busy = this.needs.sessions.where("origin = 'terminal' AND state IN ('working', 'stalled')");
    for (const id of this.signs.keys()) if (!busy.some((session) => session.id === id)) this.signs.delete(id);
    return earliest(await Promise.all(busy.map((session) => this.check(session))));
  }

  private async check(session: Session): Promise<DueAt> {
    const { clock, sessions, screens } = this.needs;
    const screen = screens.of(session);
    const now = clock.now();
    const heardAt = Math.min(now, this.signs.get(session.id) ?? (session.state === "stalled" ? 0 : now));
    this.signs.set(session.id, heardAt);
    const dueAt = Math.max(heardAt, screen?.progressAt ?? 0) + STALLED_AFTER_MS;
    if (dueAt > now) {
      if (session.state === "stalled") this.noteSign(session);
      return dueAt;
    }
    if (session.state === "stalled") return undefined;
    if ((screen?.sight.kind === "working" && screen.sight.isToolRunning) || (await this.hasToolProcess(session))) {
      this.noteSign(session);
      return now + STALLED_AFTER_MS;
    }
    if (sessions.find(session.id)?.state === "working" && this.signs.get(session.id) === heardAt) {
      const detail = `It has given no sign of work for ${STALLED_AFTER_MINUTES} minutes.`;
      sessions.update(session.id, { state: "stalled", detail });
    }
    return undefined;
  }

  /** No hook tells of a tool's start. Its MCP servers and the like are older than the turn. */
  private async hasToolProcess({ pid, eventAt }: Session): Promise<boolean> {
    if (pid === null) return false;
    const [[_agent, ...children] = []] = await processesUnder([pid]);
    const turnMs = this.needs.clock.now() - eventAt;
    return children.some((child) => ageOf(child) < turnMs && !NO_TOOL.test(child.words.join(" ")));
  }
}

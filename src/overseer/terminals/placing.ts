import { type Clock, SECOND_MS } from "../base/clock";
import { OverseerError } from "../base/errors";
import { placeIn } from "../base/foreground";
import { LIMITS } from "../base/limits";
import { lineageOf, type ProcessId } from "../base/process-table";
import type { DueAt } from "../base/reconcile";
import { projectOf } from "../sessions/project";
import type { Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import { updateRow } from "../store/rows";
import type { Store } from "../store/store";
import type { Windows } from "../windows/windows";
import type { TerminalReport } from "./events";
import { IS_GUESSED, IS_HOOKED } from "./screen/screens";

// A process takes a moment to go after its terminal has.
const HANGING_UP_MS = 2 * SECOND_MS;

export interface Placement {
  agent: ProcessId;
  project: string | null;
  terminal: number | null;
}

/** Matches agents to sessions and terminals, by process ancestry. */
export class Placing {
  // A process keeps its ancestors, and outside Linux looking them up is slow.
  private readonly ancestors = new Map<number, number[]>();
  private lookedAt: string[] = [];
  private owned: number[] = [];
  private lookAgainAt = 0;

  constructor(private readonly needs: { store: Store; clock: Clock; windows: Windows; sessions: Sessions }) {}

  /** Undefined when the agent's process is gone. */
  async place({ pid, startedAt, folder, event, conversation }: TerminalReport): Promise<Placement | undefined> {
    const [known] = this.needs.sessions.where(`${IS_HOOKED} AND pid = ?`, [pid]);
    if (
      known?.processStartedAt &&
      !conversation &&
      event.type !== "started" &&
      (startedAt ?? known.processStartedAt) === known.processStartedAt
    ) {
      return { agent: { pid, startedAt: known.processStartedAt }, project: known.project, terminal: known.terminal };
    }
    const lineage = await lineageOf(pid);
    const [agent] = lineage;
    if (!agent || (startedAt ?? agent.startedAt) !== agent.startedAt) return undefined;
    this.ancestors.set(
      pid,
      lineage.map((each) => each.pid),
    );
    const [project, terminal] = await Promise.all([projectOf(folder), this.terminalOf(pid)]);
    return { agent, project, terminal };
  }

  sessionFor({ cli, conversation, model }: TerminalReport, { agent, project, terminal }: Placement): Session {
    const { store, sessions } = this.needs;
    const key = [agent.pid, agent.startedAt, ...(conversation ? [conversation] : [])].join(" ");
    const fresh = {
      key,
      state: "starting",
      knownBy: "hook",
      pid: agent.pid,
      processStartedAt: agent.startedAt,
    } as const;
    const about = { ...fresh, cli, project, terminal };
    // Its screen may have given it a session already, which its hooks now take over.
    const [guessed] = sessions.findByKey("terminal", key)
      ? []
      : sessions.where(`${IS_GUESSED} AND state <> 'ended' AND terminal = ? AND cli = ?`, [terminal, cli]);
    if (guessed) {
      sessions.update(guessed.id, { state: fresh.state });
      updateRow(store, "sessions", guessed.id, { ...about, eventAt: 0, detail: null });
    }
    if (conversation && !sessions.findByKey("terminal", key)) this.requireRoomIn(agent);
    const session = sessions.ensure({ origin: "terminal", name: sessions.freeName(cli, project), ...about });
    if (model) sessions.update(session.id, { model });
    return session;
  }

  /** A window may report its terminals after their agents have spoken. Turning to one reads it. */
  async reconcile(): Promise<DueAt> {
    const { clock, windows, sessions } = this.needs;
    const live = sessions.where("origin = 'terminal' AND (pid IS NOT NULL OR state <> 'ended')");
    for (const pid of this.ancestors.keys())
      if (!live.some((session) => session.pid === pid)) this.ancestors.delete(pid);
    const lookedAt = live.filter(({ terminal }) => windows.isLookedAt(terminal)).map(({ id }) => id);
    // Only the turn of the head counts. That they have stayed since is a guess, which must not hide a finished turn.
    for (const id of lookedAt) if (!this.lookedAt.includes(id)) sessions.update(id, { unread: false });
    this.lookedAt = lookedAt;
    for (const { id, pid, terminal } of live) {
      const found = terminal === null && pid !== null ? await this.terminalOf(pid) : null;
      if (found !== null) sessions.update(id, { terminal: found });
    }
    const owned = live.flatMap(({ terminal }) => (terminal !== null && windows.ownerOf(terminal) ? terminal : []));
    if (this.owned.some((terminal) => !owned.includes(terminal))) this.lookAgainAt = clock.now() + HANGING_UP_MS;
    this.owned = owned;
    return this.lookAgainAt > clock.now() ? this.lookAgainAt : undefined;
  }

  private requireRoomIn({ pid }: ProcessId): void {
    const most = LIMITS.conversationsPerProcess;
    if (this.needs.sessions.count("origin = 'terminal' AND pid = ?", [pid]) >= most)
      throw new OverseerError("refused", `conversation: process ${pid} has ${most} that have not ended.`);
  }

  private async terminalOf(pid: number): Promise<number | null> {
    const ancestors = this.ancestors.get(pid) ?? (await lineageOf(pid)).map((each) => each.pid);
    this.ancestors.set(pid, ancestors);
    const shell = ancestors.find((each) => this.needs.windows.ownerOf(each));
    return shell !== undefined && (await placeIn(shell, pid)) !== "elsewhere" ? shell : null;
  }
}

import { placeIn } from "../base/foreground";
import { lineageOf, type ProcessId } from "../base/process-table";
import { projectOf } from "../sessions/project";
import type { Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import type { Windows } from "../windows/windows";
import type { TerminalReport } from "./events";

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

  constructor(private readonly needs: { windows: Windows; sessions: Sessions }) {}

  /** Undefined when the agent's process is gone. */
  async place({ pid, startedAt, folder, event, conversation }: TerminalReport): Promise<Placement | undefined> {
    const [known] = this.needs.sessions.where("origin = 'terminal' AND pid = ?", [pid]);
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
    const { sessions } = this.needs;
    const session = sessions.ensure({
      origin: "terminal",
      key: [agent.pid, agent.startedAt, ...(conversation ? [conversation] : [])].join(" "),
      cli,
      name: sessions.freeName(cli, project),
      state: "starting",
      knownBy: "hook",
      pid: agent.pid,
      processStartedAt: agent.startedAt,
      project,
      terminal,
    });
    if (model) sessions.update(session.id, { model });
    return session;
  }

  /** A window may report its terminals after their agents have spoken. Turning to one reads it. */
  async reconcile(): Promise<undefined> {
    const { windows, sessions } = this.needs;
    const live = sessions.where("origin = 'terminal' AND pid IS NOT NULL");
    for (const pid of this.ancestors.keys())
      if (!live.some((session) => session.pid === pid)) this.ancestors.delete(pid);
    const lookedAt = live.filter(({ terminal }) => windows.isLookedAt(terminal)).map(({ id }) => id);
    // Only the turn of the head counts. That they have stayed since is a guess, which must not hide a finished turn.
    for (const id of lookedAt) if (!this.lookedAt.includes(id)) sessions.update(id, { unread: false });
    this.lookedAt = lookedAt;
    for (const { id, pid, terminal } of live) {
      if (terminal === null && pid !== null) sessions.update(id, { terminal: await this.terminalOf(pid) });
    }
  }

  private async terminalOf(pid: number): Promise<number | null> {
    const ancestors = this.ancestors.get(pid) ?? (await lineageOf(pid)).map((each) => each.pid);
    this.ancestors.set(pid, ancestors);
    const shell = ancestors.find((each) => this.needs.windows.ownerOf(each));
    return shell !== undefined && (await placeIn(shell, pid)) !== "elsewhere" ? shell : null;
  }
}

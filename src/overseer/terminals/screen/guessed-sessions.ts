import { type Clock, SECOND_MS } from "../../base/clock";
import { placeIn } from "../../base/foreground";
import { type DueAt, earliest } from "../../base/reconcile";
import { projectOf } from "../../sessions/project";
import type { Session } from "../../sessions/session";
import type { Sessions } from "../../sessions/sessions";
import type { Settings } from "../../settings/settings";
import type { Store } from "../../store/store";
import { cliNamed } from "../clis/names";
import { agentsIn } from "../recognising/running-agents";
import type { Guesses } from "./guesses";
import { lettersOf } from "./reading";
import { IS_GUESSED, IS_HOOKED, isGuessed, keyOf, type Screen, type Screens } from "./screens";

// A CLI's last hook fires before its screen has gone.
const LEAVING_MS = 5 * SECOND_MS;
// Long enough for a window to join a new host.
const UNREPORTED_MS = 10 * SECOND_MS;

interface Needs {
  store: Store;
  clock: Clock;
  settings: Settings;
  sessions: Sessions;
  screens: Screens;
  guesses: Guesses;
}

/** Gives a screen a session for as long as no hook reports from it. */
export class GuessedSessions {
  private readonly unreportedSince = new Map<string, number>();

  constructor(private readonly needs: Needs) {}

  /** Undefined when hooks speak for the screen, or its agent has gone. */
  async sessionFor(screen: Screen): Promise<Session | undefined> {
    const { store, sessions, screens, guesses } = this.needs;
    const key = keyOf(screen);
    const project = sessions.findByKey("terminal", key) ? null : await projectOf(screen.folder ?? undefined);
    const known = sessions.findByKey("terminal", key);
    if (!screens.all().includes(screen)) return undefined;
    if (!this.isHooked(screen)) {
      if (known) return known.knownBy === "process" ? undefined : known;
      const name = sessions.freeName(screen.agent ?? (screen.name || "terminal"), project);
      const about = { name, project, cli: cliNamed(screen.agent) ?? null, terminal: screen.terminal };
      return sessions.ensure({ origin: "terminal", key, state: "starting", knownBy: "guess", ...about });
    }
    if (known) {
      guesses.forget(known.id, "Its hooks report now.");
      store.run("DELETE FROM sessions WHERE id = ?", [known.id]);
    }
    return undefined;
  }

  /** The agent's process, once the command line has got as far as starting it. */
  async processOf({ terminal, agent }: Screen): Promise<Pick<Session, "pid" | "processStartedAt"> | undefined> {
    if (!agent) return undefined;
    for (const running of await agentsIn([terminal], this.needs.settings.read().agentPatterns)) {
      if (
        running.agent === agent &&
        running.pid !== terminal &&
        (await placeIn(terminal, running.pid)) === "foreground"
      )
        return { pid: running.pid, processStartedAt: running.startedAt };
    }
    return undefined;
  }

  end(session: Session, detail: string | null = null): void {
    this.needs.guesses.forget(session.id, "Its session ended.", { keepsAlert: true });
    this.needs.sessions.update(session.id, { state: "ended", detail, pid: null });
  }

  /** Ends the sessions whose screens are no longer reported. */
  reconcile(): DueAt {
    const { clock, sessions, screens, guesses } = this.needs;
    for (const { sessionId } of guesses.all()) {
      const session = sessions.find(sessionId);
      if (!session) guesses.forget(sessionId, "Its session ended.");
      else if (isGuessed(session) && session.state === "ended") this.end(session);
    }
    const unreported = sessions.where(`${IS_GUESSED} AND state <> 'ended'`).filter((session) => !screens.of(session));
    for (const id of this.unreportedSince.keys())
      if (!unreported.some((session) => session.id === id)) this.unreportedSince.delete(id);
    return earliest(
      unreported.map((session) => {
        const since = this.unreportedSince.get(session.id) ?? clock.now();
        this.unreportedSince.set(session.id, since);
        if (Math.abs(clock.now() - since) < UNREPORTED_MS) return since + UNREPORTED_MS;
        this.end(session, "Its screen can no longer be read. It may still be running.");
        return undefined;
      }),
    );
  }

  private isHooked(screen: Screen): boolean {
    const { clock, sessions, screens } = this.needs;
    const recent = sessions.where(`${IS_HOOKED} AND (state <> 'ended' OR updated_at > ?)`, [clock.now() - LEAVING_MS]);
    if (recent.some((session) => screens.of(session) === screen || session.id === screen.sessionId)) return true;
    // Hooks that run under a server, as Codex's may, are in no terminal. The first prompt shows whose screen this is.
    const shown = lettersOf(screen.frame.rows.join(""));
    const served = recent.find(({ terminal, cli, subject, id }) => {
      const isFree = terminal === null && !screens.all().some(({ sessionId }) => sessionId === id);
      return isFree && cli === screen.agent && lettersOf(subject ?? "") && shown.includes(lettersOf(subject ?? ""));
    });
    if (served) screen.sessionId = served.id;
    return served !== undefined;
  }
}

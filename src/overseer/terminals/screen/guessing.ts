import { type Clock, SECOND_MS } from "../../base/clock";
import { captured } from "../../base/fields";
import { type DueAt, earliest } from "../../base/reconcile";
import type { Cards } from "../../inbox/cards";
import type { Session } from "../../sessions/session";
import type { Sessions } from "../../sessions/sessions";
import type { Windows } from "../../windows/windows";
import { cliNamed } from "../clis/names";
import { type Guess, guessFrom, plainGuess } from "./guess";
import type { GuessedSessions } from "./guessed-sessions";
import type { Guesses } from "./guesses";
import { FROZEN_AFTER_MS, isGuessed, type Screen, type Screens } from "./screens";

// A CLI that has drawn no input box by then is taken to be running without one, as in print mode.
const STARTING_MS = 20 * SECOND_MS;
const UNDRAWN = "It has drawn nothing since it was first watched. Resize its terminal, and it redraws.";

interface Needs {
  clock: Clock;
  cards: Cards;
  windows: Windows;
  sessions: Sessions;
  screens: Screens;
  guesses: Guesses;
  guessedSessions: GuessedSessions;
}

/** Turns what a screen shows into the state of its session, where no hook reports. */
export class Guessing {
  constructor(private readonly needs: Needs) {}

  async reconcile(): Promise<DueAt> {
    const { screens, guessedSessions } = this.needs;
    const deadlines: DueAt[] = [];
    for (const screen of screens.all()) {
      const session = await guessedSessions.sessionFor(screen);
      if (session && screen.isSteady) deadlines.push(await this.follow(session, screen));
    }
    return earliest([...deadlines, guessedSessions.reconcile()]);
  }

  private async follow(session: Session, screen: Screen): Promise<DueAt> {
    const { clock, cards, sessions, guesses } = this.needs;
    const standing = guesses.of(session.id);
    // An agent that waits draws nothing, so there is no telling what for.
    if (screen.isLate && screen.agent && !standing && screen.frame.rows.length === 0) {
      sessions.update(session.id, { detail: UNDRAWN });
      return undefined;
    }
    const card = cards.find(standing?.cardId ?? "");
    const guess = this.guessFor(session, screen, card?.topic === "turn");
    if (guess && guess.about !== standing?.about) await this.apply(session, screen, guess);
    // A dialog is still on screen after its card is dismissed. A question in a message is not asked any more.
    else if (card?.topic === "turn" && card.status === "dismissed") sessions.update(session.id, { state: "idle" });

    const { sight, drawnAt } = screen;
    if (!standing && sight.kind === "unknown") return session.createdAt + STARTING_MS;
    const mayFreeze = sight.kind === "working" && guessFrom(sight, true)?.state === "asking";
    return mayFreeze && drawnAt + FROZEN_AFTER_MS > clock.now() ? drawnAt + FROZEN_AFTER_MS : undefined;
  }

  /** Undefined leaves the session as it is. */
  private guessFor({ state, createdAt }: Session, screen: Screen, isAskedInMessage: boolean): Guess | undefined {
    const { sight } = screen;
    const now = this.needs.clock.now();
    const isFresh = state === "starting" || state === "ended";
    const isInDialog = state === "needs-permission" || (state === "asking" && !isAskedInMessage);
    if (sight.kind === "unknown")
      return isInDialog || (isFresh && now >= createdAt + STARTING_MS) ? plainGuess("working") : undefined;
    const isInTurn = isInDialog || state === "working" || state === "stalled";
    if (sight.kind === "menu" && !isInTurn) screen.hasNews = false;
    // A conversation that was resumed, or scrolled back, shows old questions and errors.
    if (sight.kind === "ready" && cliNamed(screen.agent) && !screen.hasNews && !isInTurn)
      return isFresh || (state === "needs-sign-in" && screen.dialogGoneAt >= screen.since)
        ? plainGuess("idle")
        : undefined;
    if (sight.kind === "ready") screen.hasNews = false;
    return guessFrom(sight, now - screen.drawnAt >= FROZEN_AFTER_MS);
  }

  private async apply(before: Session, screen: Screen, guess: Guess): Promise<void> {
    const { clock, windows, sessions, screens, guesses, guessedSessions } = this.needs;
    const text = await captured(guess.text);
    const process = before.pid === null ? await guessedSessions.processOf(screen) : undefined;
    // Meanwhile a hook may have taken the session over, or its command may have ended.
    const session = sessions.find(before.id);
    if (!session || !isGuessed(session) || screens.of(session) !== screen) return;
    const wasPrompted = guess.state === "working" && session.cli && ["idle", "asking"].includes(session.state);
    if (wasPrompted) windows.notePrompt({ terminal: screen.terminal, at: screen.since });
    sessions.update(session.id, {
      ...process,
      model: screen.model ?? null,
      ...(wasPrompted && { promptedAt: clock.now() }),
    });
    guesses.set(sessions.get(session.id), { ...guess, text });
  }
}

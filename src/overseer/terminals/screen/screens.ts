import { z } from "zod";
import { type Clock, SECOND_MS } from "../../base/clock";
import { capturedLine, id, path, pid } from "../../base/fields";
import { LIMITS } from "../../base/limits";
import { type DueAt, earliest } from "../../base/reconcile";
import type { Session } from "../../sessions/session";
import type { Windows } from "../../windows/windows";
import { cliNamed } from "../clis/names";
import { FRAME_ROWS, type Frame, GRID } from "./frame";
import { gistOf, progressIn, readScreen } from "./reading";
import type { Sight } from "./sight";

// Longer than two frames, so that a screen caught in mid-draw is never acted on.
const STEADY_AFTER_MS = 700;
/** A real spinner turns many times in this. */
export const FROZEN_AFTER_MS = 5 * SECOND_MS;
const BLANK: Frame = { rows: [], faint: [], title: "" };
const AT_SHELL: Sight = { kind: "ready", draft: "", history: "", said: "", error: "" };

const frame = z.strictObject({
  rows: z.array(z.string().max(GRID.columns)).max(FRAME_ROWS),
  faint: z.array(z.int()).max(FRAME_ROWS),
  title: z.string().max(LIMITS.name),
});

export const screenReport = z.strictObject({
  terminal: pid,
  /** One run of an agent, or one spell of watching a terminal. */
  watch: id,
  /** Null in a terminal that the person chose to watch, whatever runs in it. */
  agent: id.nullable(),
  name: capturedLine(LIMITS.name),
  folder: path.nullable(),
  /** The watch began in mid-command, so what was drawn before is missing. */
  isLate: z.boolean().default(false),
  /** `shell` is between two commands. `ended` and `stopped`, which is the person's doing, end the watch. */
  shows: z.union([frame, z.enum(["shell", "ended", "stopped"])]),
});
export type ScreenReport = z.output<typeof screenReport>;

export interface Screen extends Omit<ScreenReport, "shows"> {
  window: string;
  frame: Frame;
  sight: Sight;
  /** When it began to show what it does. */
  since: number;
  isSteady: boolean;
  drawnAt: number;
  progressAt: number;
  dialogGoneAt: number;
  hadInputBox: boolean;
  /** Something was submitted or worked on since its last message was read. If not, that message is history. */
  hasNews: boolean;
  /** The model that it last named beside its input box. A dialog hides that. */
  model?: string | undefined;
  /** The hooked session that it was matched to by its prompt. */
  sessionId?: string;
}

export const keyOf = ({ watch }: Pick<Screen, "watch">) => `screen ${watch}`;

/** Whether all that is known of a session comes from its screen. */
export const isGuessed = ({ origin, key }: Session) => origin === "terminal" && key.startsWith("screen ");
export const IS_GUESSED = "(origin = 'terminal' AND key LIKE 'screen %')";
export const IS_HOOKED = `(origin = 'terminal' AND NOT ${IS_GUESSED})`;

/** What the watched terminals show. Nothing here is stored or scrubbed: each window reports again to a new host. */
export class Screens {
  private readonly screens = new Map<number, Screen>();

  constructor(private readonly needs: { clock: Clock; windows: Windows; onChange(): void }) {}

  all(): Screen[] {
    return [...this.screens.values()];
  }

  of(session: Session): Screen | undefined {
    const screen = this.screens.get(session.terminal ?? 0);
    if (isGuessed(session)) return screen && keyOf(screen) === session.key ? screen : undefined;
    // Any other name may be an alias or a wrapper of the CLI whose hooks report.
    return (cliNamed(screen?.agent) ?? session.cli) === session.cli ? screen : undefined;
  }

  /** With one agent suspended, or run by another, the screen could be either's. So it is neither's. */
  onlyOf(session: Session, hooked: Session[]): Screen | undefined {
    const screen = this.of(session);
    const isRival = (other: Session) => other.id !== session.id && other.state !== "ended" && this.of(other) === screen;
    return screen && hooked.some(isRival) ? undefined : screen;
  }

  update(window: string, { shows, ...about }: ScreenReport): void {
    const known = this.screens.get(about.terminal);
    const before = known?.watch === about.watch ? known : undefined;
    if (shows === "ended" || shows === "stopped") {
      if (before) this.screens.delete(about.terminal);
      return;
    }
    const now = this.needs.clock.now();
    const screen = before ?? { ...about, ...unseen(now), window };
    this.screens.set(about.terminal, screen);
    const shown = shows === "shell" ? BLANK : shows;
    const sight = shows === "shell" ? AT_SHELL : readScreen(shown, about.agent);
    const isNew = !before || gistOf(sight) !== gistOf(screen.sight);
    const hasProgressed = progressIn(shown) !== progressIn(screen.frame);
    const wakes = now - (hasProgressed ? screen.progressAt : screen.drawnAt) >= FROZEN_AFTER_MS;

    if (screen.sight.kind === "dialog" && sight.kind !== "dialog") screen.dialogGoneAt = now;
    if (sight.kind === "ready" || sight.kind === "working")
      Object.assign(screen, { hadInputBox: true, model: sight.model });
    const wasSubmitted = screen.sight.kind === "ready" && screen.sight.draft && sight.kind === "ready" && !sight.draft;
    if (sight.kind === "working" || wasSubmitted) screen.hasNews = true;
    if (isNew) Object.assign(screen, { since: now, isSteady: false });
    if (hasProgressed) screen.progressAt = now;
    Object.assign(screen, { frame: shown, sight, drawnAt: now });
    if (isNew || wakes) this.needs.onChange();
  }

  reconcile(): DueAt {
    const { clock, windows, onChange } = this.needs;
    for (const { terminal, window } of this.all()) if (!windows.isConnected(window)) this.screens.delete(terminal);
    const unsteady = this.all().filter((screen) => !screen.isSteady);
    for (const screen of unsteady) screen.isSteady = Math.abs(clock.now() - screen.since) >= STEADY_AFTER_MS;
    if (unsteady.some((screen) => screen.isSteady)) onChange();
    return earliest(unsteady.map((screen) => (screen.isSteady ? undefined : screen.since + STEADY_AFTER_MS)));
  }
}

function unseen(now: number) {
  const times = { since: now, drawnAt: now, progressAt: now, dialogGoneAt: 0 };
  const sight: Sight = { kind: "unknown" };
  return { ...times, frame: BLANK, sight, isSteady: false, hadInputBox: false, hasNews: false };
}

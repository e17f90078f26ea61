import type { Deliveries, Delivery } from "../../sessions/deliveries";
import type { Session } from "../../sessions/session";
import type { Sessions } from "../../sessions/sessions";
import type { Store } from "../../store/store";
import { typedAnswer } from "../answer-text";
import type { StatusFiles } from "../status-files";
import { guessFrom, plainGuess } from "./guess";
import type { Guesses } from "./guesses";
import { isGuessed, type Screens } from "./screens";

// What the CLIs show in place of a long paste.
const COLLAPSED = /^\[Pasted[^\]]*\]$/;
// A long draft scrolls within its box, and shows at least this much of its end.
const SHORTEST_END = 60;

const withoutSpaces = (text: string) => text.replace(/\s/g, "");

interface Needs {
  store: Store;
  sessions: Sessions;
  deliveries: Deliveries;
  screens: Screens;
  guesses: Guesses;
  statusFiles: StatusFiles;
}

/**
 * The person's answer to an agent that has no hooks. It is pasted into an empty input box, and Enter follows only once the
 * box is seen to hold that and nothing else.
 */
export class Pasting {
  private readonly entered = new Set<string>();

  constructor(private readonly needs: Needs) {}

  /** Why the session's screen, where there is one, is no place to type now. */
  whyNot(session: Session): string | undefined {
    const { screens, guesses, statusFiles } = this.needs;
    const screen = screens.of(session);
    const kind = statusFiles.of(session)?.kind === "dialog" ? "dialog" : screen?.sight.kind;
    if (kind === "menu" || kind === "dialog" || (kind === "unknown" && screen?.hadInputBox))
      return "It is typed when the menu in its terminal is closed.";
    if (!isGuessed(session)) return undefined;
    if (screen?.sight.kind !== "ready" || !screen.isSteady) return "It is typed when its screen shows its input box.";
    if (screen.sight.draft) return "It is typed when its input box is empty.";
    const isInSight = session.state !== "asking" || guessFrom(screen.sight)?.about === guesses.of(session.id)?.about;
    return isInSight ? undefined : "It is typed when the question is on its screen again.";
  }

  /** On one line, since a CLI that ignored the paste's marks would submit each. The space closes any list of completions. */
  paste(delivery: Delivery): string {
    return `\x1b[200~${typedAnswer(delivery).replace(/\s+/g, " ")} \x1b[201~`;
  }

  /** Enter, once, when the box holds what was pasted. */
  enter(session: Session, delivery: Delivery): string | undefined {
    const screen = this.needs.screens.of(session);
    if (this.entered.has(delivery.id) || screen?.sight.kind !== "ready" || !screen.isSteady) return undefined;
    const [draft, pasted] = [withoutSpaces(screen.sight.draft), withoutSpaces(typedAnswer(delivery))];
    const isOurs =
      draft === pasted || COLLAPSED.test(draft) || (draft.length >= SHORTEST_END && pasted.endsWith(draft));
    if (!isOurs) return undefined;
    this.entered.add(delivery.id);
    return "\r";
  }

  /** The evidence is the answer in the conversation, or a turn that began on our Enter. */
  reconcile(): undefined {
    const { store, sessions, deliveries, screens, guesses } = this.needs;
    const sent = deliveries.where("status = 'sent' AND origin = 'person' AND card_id IS NOT NULL");
    for (const id of this.entered) if (!sent.some((delivery) => delivery.id === id)) this.entered.delete(id);
    for (const delivery of sent) {
      const session = sessions.find(delivery.sessionId);
      const screen = session && isGuessed(session) ? screens.of(session) : undefined;
      if (!session || !screen) continue;
      const { sight } = screen;
      const hasBegun = this.entered.has(delivery.id) && (sight.kind === "working" || sight.kind === "dialog");
      const isShown = sight.kind === "ready" && !sight.draft && sight.history.includes(`Answer to ${delivery.cardId}`);
      if (!hasBegun && !isShown) continue;
      store.transaction(() => {
        deliveries.markDelivered(delivery);
        guesses.set(session, plainGuess("working"));
      });
    }
  }
}

import type { Session } from "../sessions/session";
import { cliOf } from "../terminals/clis/catalog";
import { takesAnswer } from "../terminals/wait-cards";

/** Begins the id of a wait that is only for a verdict. */
export const VERDICT_WAIT = "verdict";

/** A hook that holds its CLI's screen may wait for the audit, but never for the person. */
export const holdsScreen = (session: Session) => cliOf(session)?.isHeldByHook === true;

/** Whether a hook can carry a rejection in. `isAtOnce` is for one that goes back with the project's consent. */
export function hookCarries(session: Session, isAtOnce: boolean): boolean {
  return session.origin === "terminal" && takesAnswer(session, "turn") && (isAtOnce || !holdsScreen(session));
}

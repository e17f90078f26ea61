import type { Changes } from "../api/changes";
import { CrossChecking } from "../terminals/cross-checking";
import { GuessedSessions } from "../terminals/screen/guessed-sessions";
import { Guesses } from "../terminals/screen/guesses";
import { Guessing } from "../terminals/screen/guessing";
import { Pasting } from "../terminals/screen/pasting";
import { Screens } from "../terminals/screen/screens";
import { Stalls } from "../terminals/stalls";
import { StatusFiles } from "../terminals/status-files";
import { UnreportedDialogs } from "../terminals/unreported-dialogs";

type NeedsOf<Built extends new (needs: never) => unknown> = ConstructorParameters<Built>[0];
type Needs = Omit<
  NeedsOf<typeof Guesses> & NeedsOf<typeof GuessedSessions> & NeedsOf<typeof Guessing> & NeedsOf<typeof CrossChecking>,
  "screens" | "statusFiles" | "guesses" | "guessedSessions"
> & { changes: Changes };

/** What is learnt of terminal agents other than through their hooks. */
export function wireScreens(earlier: Needs) {
  const onChange = () => earlier.changes.announce(["screens"]);
  const screens = new Screens({ ...earlier, onChange });
  const statusFiles = new StatusFiles({ ...earlier, onChange });
  const needs = { ...earlier, screens, statusFiles, guesses: new Guesses(earlier) };
  const guessedSessions = new GuessedSessions(needs);
  return {
    screens,
    statusFiles,
    guesses: needs.guesses,
    guessedSessions,
    guessing: new Guessing({ ...needs, guessedSessions }),
    crossChecking: new CrossChecking(needs),
    unreportedDialogs: new UnreportedDialogs(needs),
    pasting: new Pasting(needs),
    stalls: new Stalls(needs),
  };
}

import { digest } from "../../base/ids";
import { questionIn } from "../../sessions/question-wording";
import type { SessionState } from "../../sessions/session";
import { troubleIn } from "./dialogs";
import { lettersOf } from "./reading";
import type { Sight } from "./sight";

// A message is known by its end, which stays when the terminal is resized.
const TELLING_LETTERS = 100;

/** The state that a sight stands for. Its text has not been scrubbed. */
export interface Guess {
  state: SessionState;
  text: string;
  isDialog: boolean;
  /** Equal for two guesses that stand for the same thing. */
  about: string;
}

export function plainGuess(state: SessionState, text = "", isDialog = false): Guess {
  const letters = lettersOf(text);
  return { state, text, isDialog, about: digest(`${state} ${isDialog ? letters : letters.slice(-TELLING_LETTERS)}`) };
}

/** Undefined when the sight says nothing of the state. A spinner that `isFrozen` was only left behind. */
export function guessFrom(sight: Sight, isFrozen = false): Guess | undefined {
  switch (sight.kind) {
    case "dialog":
      return plainGuess(sight.state, sight.text, true);
    case "working":
      return isFrozen && questionIn(sight.said) ? plainGuess("asking", sight.said) : plainGuess("working");
    case "ready":
      if (sight.error) return plainGuess(troubleIn(sight.error), sight.error);
      return plainGuess(questionIn(sight.said) ? "asking" : "idle", sight.said);
    default:
      return undefined;
  }
}

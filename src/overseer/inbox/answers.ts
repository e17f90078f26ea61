import { OverseerError } from "../base/errors";
import type { Answer, Card } from "./card";

type Answerable = Pick<Card, "kind" | "options" | "multiple" | "wordsWith">;

/** Reads an answer as people type one: option numbers ("2", "1, 3"), an option's label, or their own words. */
export function readTypedAnswer({ options }: Answerable, typed: string): Answer {
  const labelled = options.findIndex((option) => option.toLowerCase() === typed.toLowerCase()) + 1;
  if (options.length > 0 && /^\d([\s,]+\d)*[.,]?$/.test(typed)) {
    const choices = (typed.match(/\d/g) ?? []).map(Number);
    if (labelled === 0 || choices.every((choice) => choice >= 1 && choice <= options.length)) {
      return { choices, words: null };
    }
  }
  return labelled > 0 ? { choices: [labelled], words: null } : { choices: [], words: typed };
}

export function requireFittingAnswer(card: Answerable, { choices, words }: Answer): void {
  const listed = card.options.map((option, index) => `${index + 1} (${option})`).join(", ") || "none";
  const refuse = (fault: string) => new OverseerError("invalid", `answer: ${fault}. The options are: ${listed}.`);
  const stray = choices.find((choice) => choice < 1 || choice > card.options.length);
  if (stray !== undefined) throw refuse(`there is no option ${stray}`);
  if (choices.length > 1 && !card.multiple) throw refuse("this card takes one option");
  // Words could be misread, and an approval must be beyond doubt.
  if (card.kind === "approval" && choices.length === 0) throw refuse("an approval needs one of its options");
  if (card.kind === "alert" && choices.length === 0) throw refuse("choose one of its options");
  // "Yes, but skip step 3" must not reach the agent as a plain yes.
  if (card.kind !== "question" && words && choices.length > 0 && choices[0] !== card.wordsWith) {
    const only = card.wordsWith ? `only with "${card.options[card.wordsWith - 1]}"` : "with none of these options";
    throw new OverseerError("invalid", `words: the agent can be given words ${only}. Clear them, or choose again.`);
  }
  if (choices.length === 0 && !words) throw new OverseerError("invalid", "answer: give words or choose an option.");
}

export function answerText({ options }: Answerable, { choices, words }: Answer): string {
  const chosen = choices.map((choice) => options[choice - 1]).join(", ");
  return [chosen, words].filter(Boolean).join(". ");
}

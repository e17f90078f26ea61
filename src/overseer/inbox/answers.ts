import { OverseerError } from "../base/errors";
import type { Answer, Card, Part } from "./card";

type Answerable = Pick<Card, "kind" | "options" | "multiple" | "wordsWith"> & Partial<Pick<Card, "parts">>;

const LEFT_OUT = "-";

const asCard = (part: Part): Answerable => ({ ...part, kind: "question", wordsWith: null });
const isBlank = ({ choices, words }: Answer) => choices.length === 0 && !words;

/** Reads the words of a command line. A card of several questions takes one for each, or one answer in words to them all. */
export function readTypedWords(card: Answerable, typed: string[]): Answer {
  const { parts = [] } = card;
  const whole = typed.join(" ");
  if (parts.length === 0) return readTypedAnswer(card, whole);
  const each = /^[\d\s,-]+$/.test(whole) ? whole.replace(/\s*,\s*/g, ",").split(/\s+/) : typed;
  if (each.length === parts.length) {
    const read = (part: Part, word = LEFT_OUT) =>
      word === LEFT_OUT ? { choices: [], words: null } : readTypedAnswer(asCard(part), word);
    return { choices: [], words: null, parts: parts.map((part, index) => read(part, each[index])) };
  }
  if (typed.length === 1 && /\s/.test(whole) && each === typed) return { choices: [], words: whole };
  const advice = `Give one answer for each, with words in quotes and ${LEFT_OUT} to leave one`;
  throw new OverseerError("invalid", `answer: this card has ${parts.length} questions, not ${each.length}. ${advice}.`);
}

/** Reads an answer as people type one: option numbers ("2", "1, 3"), an option's label, or their own words. */
export function readTypedAnswer({ options }: Answerable, typed: string): Answer {
  const labelled = options.findIndex((option) => option.toLowerCase() === typed.toLowerCase()) + 1;
  if (options.length > 0 && /^\d([\s,]+\d)*[.,]?$/.test(typed)) {
    const choices = [...new Set(typed.match(/\d/g))].map(Number);
    if (labelled === 0 || choices.every((choice) => choice >= 1 && choice <= options.length)) {
      return { choices, words: null };
    }
  }
  return labelled > 0 ? { choices: [labelled], words: null } : { choices: [], words: typed };
}

export function requireFittingAnswer(card: Answerable, { choices, words, parts }: Answer, field = "answer"): void {
  if (parts) {
    requireFittingParts(card.parts ?? [], parts);
    return;
  }
  const listed = card.options.map((option, index) => `${index + 1} (${option})`).join(", ") || "none";
  const refuse = (fault: string) => new OverseerError("invalid", `${field}: ${fault}. The options are: ${listed}.`);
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

function requireFittingParts(parts: Part[], answers: Answer[]): void {
  if (answers.length !== parts.length)
    throw new OverseerError("invalid", `parts: this card takes ${parts.length}, one for each of its questions.`);
  if (answers.every(isBlank)) throw new OverseerError("invalid", "answer: answer at least one of the questions.");
  parts.forEach((part, index) => {
    const given = answers[index];
    if (given && !isBlank(given)) requireFittingAnswer(asCard(part), given, `answer to question ${index + 1}`);
  });
}

export function answerText({ options, parts = [] }: Answerable, { choices, words, parts: given }: Answer): string {
  if (given) {
    const textOf = (part: Part, answer: Answer | undefined) => answer && answerText(asCard(part), answer);
    return parts
      .map((part, at) => `${at + 1}. ${JSON.stringify(part.question)}: ${textOf(part, given[at]) || "(not answered)"}`)
      .join("\n");
  }
  const chosen = choices.map((choice) => options[choice - 1]).join(", ");
  return [chosen, words].filter(Boolean).join(". ");
}

/** Each answer of a card apart from its question, which is the agent's text and must not pass as the answerer's. */
export function answersIn(card: Card): { id: string; question: string; text: string }[] {
  const { id, title, parts, answer } = card;
  if (!answer?.parts) return answer ? [{ id, question: title, text: answerText(card, answer) }] : [];
  return parts.flatMap((part, at) => {
    const given = answer.parts?.[at];
    const text = given && answerText(asCard(part), given);
    return text ? { id: `${id}:${at + 1}`, question: part.question, text } : [];
  });
}

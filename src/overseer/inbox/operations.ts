import { z } from "zod";
import type { Clock } from "../base/clock";
import { OverseerError } from "../base/errors";
import { id, nothing, path, words, writtenLine, writtenText } from "../base/fields";
import { LIMITS } from "../base/limits";
import { EVERYONE, operation, PERSON } from "../base/operation";
import { readTypedWords } from "./answers";
import { type Card, card } from "./card";
import { type Cards, COMMAND_LINE } from "./cards";
import { chooseQuestion } from "./choosing";
import { blocksAgent } from "./urgency";
import { IS_VISIBLE } from "./visibility";

interface Needs {
  cards: Cards;
  clock: Clock;
  /** Null for an agent that has never had one, and undefined when no agent has this name. */
  sessionOfAgent(name: string): string | null | undefined;
  projectOf(folder: string | undefined): Promise<string | null>;
  /** Why an answer to this card cannot reach its agent yet, if it cannot. */
  whyAnswerWaits(card: Card): string | undefined;
  /** What the memory makes of the person's answers. */
  fromNowOn: { keep(card: Card): void };
  hearing: { hearAnswer(card: Card): void };
}

const MOST_TYPED_WORDS = 4000;
const choices = z
  .array(z.int())
  .max(LIMITS.options)
  .transform((chosen) => [...new Set(chosen)]);

export function inboxOperations(needs: Needs) {
  const { cards, clock, sessionOfAgent, projectOf, whyAnswerWaits, fromNowOn, hearing } = needs;
  function cardToAnswer(idOrName: string, typed: string[]): { card: Card; typed: string[] } {
    const session = sessionOfAgent(idOrName);
    // A name stands only for what the person can see, or their answer could land on a question that they never read.
    const askedByIt = `${IS_VISIBLE} AND kind = 'question' AND (source = ?2 COLLATE NOCASE OR session_id = ?2) ORDER BY seq`;
    const open = cards.find(idOrName) ? [] : cards.where(askedByIt, [clock.now(), session ?? idOrName]);
    const hadCompany = ({ sessionId, seq, number }: Card) =>
      number !== 1 || cards.count("session_id = ? AND number IS NOT NULL AND seq > ?", [sessionId, seq]) > 0;
    if (open.length > 0) return chooseQuestion(idOrName, open, typed, hadCompany);
    if (session !== undefined) throw new OverseerError("refused", `card: ${idOrName} has no open question.`);
    return { card: cards.getOpen(idOrName), typed };
  }

  /** A fold rewrites the card, so a key that another session's open alert has is made this one's own. */
  function ownKey(key: string, sessionId: string | null): string {
    const open = cards.findOpen("alert", key);
    if (open?.sessionId === sessionId) return key;
    const own = `${key} (${sessionId ?? "no session"})`;
    return open || cards.findOpen("alert", own) ? own : key;
  }

  /** For a script of the person's that loops. There cannot be more cards than the newest one's number. */
  function requireFewAlerts(newest: Card): void {
    const most = LIMITS.personsOpenAlerts;
    if (newest.seq > most && cards.count("status = 'open' AND session_id IS NULL") > most)
      throw new OverseerError("refused", `${most} alerts are open. Dismiss some, or give repeats a key.`);
  }

  return {
    "inbox.alert": operation({
      description: "Raises an alert. A repeated key folds into the open card, unless another session raised that one.",
      callers: EVERYONE,
      input: z.strictObject({
        title: writtenLine(LIMITS.title),
        body: z.literal("").or(writtenText).optional(),
        key: writtenLine(LIMITS.name).optional(),
        folder: path.optional(),
        isReminder: z.boolean().optional().describe("The person wrote it for themselves, so no overseer screens it."),
      }),
      output: card,
      prepare: ({ folder }) => projectOf(folder),
      handle({ title, body, key: given, isReminder }, { role, name, sessionId }, project) {
        const key = given && ownKey(given, sessionId ?? null);
        if (role !== "person" && !(key && cards.findOpen("alert", key))) cards.requireRoomFor(sessionId);
        const isForPerson = role === "person" && isReminder === true;
        const source = isForPerson ? "Reminder" : role === "person" ? COMMAND_LINE : name;
        const from = { source, sessionId, project, isForPerson };
        const raised = cards.raise({ kind: "alert", topic: "alert", title, body, key, ...from });
        if (role === "person" && raised.count === 1) requireFewAlerts(raised);
        return raised;
      },
    }),

    "inbox.answer": operation({
      description:
        "Answers a question or an approval, as typed (`answer`, or a command line's words in `typed`) or exactly (`choices` and `words`, or `parts` with those for each question). `fromNowOn` makes the answer a rule.",
      callers: PERSON,
      input: z
        .strictObject({
          card: id,
          answer: words.optional(),
          /** The words of a command line, which may first name a question, and may answer several. */
          typed: z.array(words).max(MOST_TYPED_WORDS).optional(),
          parts: z
            .array(z.strictObject({ choices: choices.default([]), words: words.nullable().default(null) }))
            .max(LIMITS.questionsPerCard)
            .optional(),
          choices: choices.optional(),
          words: words.optional(),
          fromNowOn: z.boolean().optional(),
        })
        .refine(
          (input) => [input.answer, input.typed, input.parts, input.choices ?? input.words].filter(Boolean).length < 2,
          {
            path: ["answer"],
            message: "give either answer, or choices and words, or typed, or parts",
          },
        ),
      output: z.object({ card, waiting: z.string().nullable() }),
      handle(input, caller) {
        const { card: open, typed } = cardToAnswer(input.card, input.typed ?? (input.answer ? [input.answer] : []));
        if (typed.join(" ").length > LIMITS.text)
          throw new OverseerError("invalid", `answer: must be at most ${LIMITS.text} characters`);
        if (!blocksAgent(open) && !open.answerable) {
          throw new OverseerError("refused", `card: ${open.id} asks nothing, so it takes no answer. Dismiss it.`);
        }
        if (!open.answerable) throw new OverseerError("refused", `card: ${open.reason}`);
        const { choices = [], words = null, parts } = typed.length > 0 ? readTypedWords(open, typed) : input;
        cards.answer(open, { choices, words, ...(parts && { parts }) }, caller.name);
        const answered = cards.get(open.id);
        hearing.hearAnswer(answered);
        if (input.fromNowOn) fromNowOn.keep(answered);
        return { card: answered, waiting: whyAnswerWaits(open) ?? null };
      },
    }),

    "inbox.dismiss": operation({
      description: "Closes a card without answering it. A dismissed approval grants nothing.",
      callers: PERSON,
      input: z.strictObject({ card: id }),
      output: nothing,
      handle(input, caller) {
        cards.dismiss(cards.getOpen(input.card), caller.name);
        return {};
      },
    }),
  };
}

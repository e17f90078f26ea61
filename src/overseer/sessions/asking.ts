import { z } from "zod";
import { OverseerError } from "../base/errors";
import { writtenLine, writtenText } from "../base/fields";
import { LIMITS } from "../base/limits";
import { clip, oneLine } from "../base/text";
import type { Part } from "../inbox/card";

const oneQuestion = z.strictObject({
  question: writtenText.describe("The question, then whatever is needed to decide it."),
  options: z.array(writtenLine(LIMITS.option)).max(LIMITS.options).default([]),
  single: z.boolean().optional().describe("True if only one option may be chosen."),
  recommendation: writtenText.optional().describe("What you would do."),
});

export const askInput = oneQuestion.partial({ question: true }).extend({
  questions: z
    .array(oneQuestion)
    .max(LIMITS.questionsPerCard)
    .optional()
    .describe("Related questions for one card, in place of the other fields. They are answered together."),
});

/** A short first line is the title, and the body keeps whatever the title leaves out. */
export function titleAndBody(text: string): { title: string; body: string } {
  const title = clip(text.split("\n", 1)[0] ?? "", LIMITS.title);
  return { title, body: title === text ? "" : text };
}

function partOf({ question, options, single, recommendation }: z.output<typeof oneQuestion>): Part {
  return { question, options, multiple: !single && options.length > 1, recommendation: recommendation ?? null };
}

function partText({ question, options, recommendation }: Part, index: number): string {
  const lines = options.map((option, at) => `${at + 1}. ${option}`);
  return [`Question ${index + 1}: ${question}`, ...lines, recommendation && `Recommended: ${recommendation}`]
    .filter(Boolean)
    .join("\n");
}

/** What the card shows. */
export function cardFor({ questions = [], question, ...others }: z.output<typeof askInput>) {
  if (questions.length > 0 && (question || others.options.length > 0 || others.recommendation))
    throw new OverseerError("invalid", "questions: put every question there, each with its own options.");
  const [first, ...more] = (question ? [{ question, ...others }] : questions).map(partOf);
  if (!first) throw new OverseerError("invalid", "question: is missing. Give question, or questions.");
  const { question: text, ...choice } = first;
  if (more.length === 0) return { ...titleAndBody(text), ...choice };
  const parts = [first, ...more];
  const body = parts.map(partText).join("\n\n");
  if (body.length > LIMITS.text)
    throw new OverseerError("invalid", `questions: together they must be at most ${LIMITS.text} characters.`);
  const title = `${oneLine(titleAndBody(text).title, LIMITS.title - 20)} (and ${more.length} more)`;
  return { title, body, options: [], parts };
}

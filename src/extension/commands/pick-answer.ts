import { basename } from "node:path";
import * as vscode from "vscode";
import type { InputOf } from "../../overseer/api/operations";
import { clip } from "../../overseer/base/text";
import type { Card } from "../../overseer/inbox/card";
import { ask, pickMany, pickOrType } from "../prompts";

type Given = { choices?: number[]; words?: string };
export type Decision = Omit<InputOf<"inbox.answer">, "card"> | "open" | "snooze" | "dismiss";
type Question = Pick<Card, "options" | "multiple" | "recommendation">;

interface Choice<Outcome> extends vscode.QuickPickItem {
  choose?(): Outcome | undefined | Promise<Outcome | undefined>;
}

interface Asking {
  title: string;
  prompt: string;
  settled: vscode.CancellationToken;
}

const SHOWN_LENGTH = 700;
const SEPARATOR = { label: "", kind: vscode.QuickPickItemKind.Separator };

const action = <Outcome>(icon: string, label: string, choose: Choice<Outcome>["choose"]): Choice<Outcome> => ({
  label,
  iconPath: new vscode.ThemeIcon(icon),
  choose,
});

/** Asks for the person's decision on a card. Undefined if they leave, or the card is settled elsewhere. */
export async function pickAnswer(card: Card, settled: vscode.CancellationToken): Promise<Decision | undefined> {
  const title = [card.source, card.project && basename(card.project)].filter(Boolean).join(" · ");
  if (card.answerable && card.parts.length > 0) return answerParts(card, title, settled);
  const whole = card.body.startsWith(card.title) ? textOf(card.body) : `${card.title} ${textOf(card.body)}`.trim();
  const asking = { title, prompt: clip(whole, SHOWN_LENGTH), settled };
  const isCut = whole.length > SHOWN_LENGTH;
  const open = action<Decision>("inbox", isCut ? "Read all of it in the inbox" : "Open in the inbox", () => "open");
  const putOff = [
    action<Decision>("clock", "Snooze…", () => "snooze"),
    action<Decision>("close", "Dismiss", () => "dismiss"),
  ];
  if (!card.answerable)
    return choose([open, ...putOff], { ...asking, prompt: `${asking.prompt} ${card.reason ?? ""}`.trim() });
  const takesWords = card.kind === "question";
  const options = [...optionsOf(card, takesWords, asking), ...withWords(card, asking)];
  // The Enter that opened this pick may come twice. It must grant nothing, nor answer what was seen only in part.
  const choices =
    isCut || card.kind !== "question"
      ? [open, SEPARATOR, ...options, SEPARATOR, ...putOff]
      : [...options, SEPARATOR, open, ...putOff];
  return choose<Decision>(choices, asking, takesWords ? (words) => ({ words }) : undefined);
}

/** A prompt runs its lines together, which would make two commands read as one. */
const textOf = (text: string) => text.trim().replace(/\s*\n\s*/g, " ⏎ ");

async function choose<Outcome>(
  choices: Choice<Outcome>[],
  { title, prompt, settled }: Asking,
  fromWords?: (words: string) => Outcome,
): Promise<Outcome | undefined> {
  const typed =
    fromWords && ((words: string) => ({ ...action("send", words, () => fromWords(words)), description: "send this" }));
  const placeHolder = typed ? "Pick an option, or type your answer" : "Pick one";
  return (await pickOrType(choices, typed, { title, prompt, placeHolder }, settled))?.choose?.();
}

function optionsOf({ options, multiple, recommendation }: Question, takesWords: boolean, asking: Asking) {
  const choices = options.map(
    (label, index): Choice<Given> => ({
      label,
      description: label === recommendation ? "recommended" : "",
      choose: () => ({ choices: [index + 1] }),
    }),
  );
  if (takesWords && recommendation && !options.includes(recommendation)) {
    const row = action<Given>("lightbulb", "Send the recommendation", () => ({ words: recommendation }));
    choices.push({ ...row, detail: textOf(recommendation) });
  }
  async function several(): Promise<Given | undefined> {
    const items = options.map((label, index) => ({ label, choice: index + 1 }));
    const picked = await pickMany(items, { title: asking.title, prompt: asking.prompt }, asking.settled);
    return picked?.length ? { choices: picked.map(({ choice }) => choice) } : undefined;
  }
  return multiple ? [...choices, action("checklist", "Choose several…", several)] : choices;
}

function withWords({ options, wordsWith }: Card, { title, settled }: Asking): Choice<Given>[] {
  if (!wordsWith) return [];
  const row = action("comment", `${options[wordsWith - 1]}, and say why…`, async () => {
    const words = (await ask({ title, prompt: "The agent reads this." }, settled))?.trim();
    return words === undefined ? undefined : { choices: [wordsWith], ...(words && { words }) };
  });
  return [row];
}

async function answerParts({ parts }: Card, from: string, settled: vscode.CancellationToken) {
  const answers: Given[] = [];
  for (const [index, part] of parts.entries()) {
    const title = `${from} (${index + 1}/${parts.length})`;
    const asking = { title, prompt: clip(textOf(part.question), SHOWN_LENGTH), settled };
    const others = [
      action<Given | "open">("debug-step-over", "Leave this one unanswered", () => ({})),
      action<Given | "open">("inbox", "Open in the inbox", () => "open"),
    ];
    const choices = [...optionsOf(part, true, asking), SEPARATOR, ...others];
    const given = await choose<Given | "open">(choices, asking, (words) => ({ words }));
    if (!given || given === "open") return given;
    answers.push(given);
  }
  return { parts: answers };
}

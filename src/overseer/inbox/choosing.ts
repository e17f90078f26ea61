import { OverseerError } from "../base/errors";
import { oneLine } from "../base/text";
import type { Card } from "./card";

/**
 * Which of an agent's open questions is being answered, and the words that answer it. The first word names the question,
 * by number or id. A number is needed only while there are several, and is still understood once the others have gone.
 */
export function chooseQuestion(name: string, open: Card[], typed: string[], hadCompany: (card: Card) => boolean) {
  const [first = "", ...rest] = typed;
  const named = open.find(({ id, number }) => id === first || `${number}` === first.replace(/^[#qQ]|[.:]$/g, ""));
  const [only, ...others] = open;
  if (named && rest.length > 0) {
    const hasOneForEach = named.parts.length === typed.length;
    if (others.length > 0 || named.id === first || (hadCompany(named) && !hasOneForEach))
      return { card: named, typed: rest };
  }
  if (only && others.length === 0) return { card: only, typed };
  const listed = open.map(({ id, number, title }) => `${number ? `${number} or ` : ""}${id} (${oneLine(title, 40)})`);
  throw new OverseerError(
    "refused",
    `card: ${name} has several open questions. First name one of ${listed.join(", ")}.`,
  );
}

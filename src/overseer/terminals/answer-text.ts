import { plainText } from "../base/text";
import type { Delivery } from "../sessions/deliveries";
import { asOverseerReply } from "../sessions/prompt-text";

/**
 * The card's id is the evidence of arrival, and the lead-in keeps an answer that starts with `!` or `/` from being run.
 * The question is not quoted: it is the agent's text, and must not pass as the person's.
 */
export function typedAnswer({ cardId, text }: Delivery): string {
  return `Answer to ${cardId}: ${plainText(text)}`;
}

export function isTypedAnswer(prompt: string): boolean {
  return /^Answer to card-\w+:/.test(prompt);
}

/** Where a CLI takes every message as a prompt, an overseer's reply comes back as one. */
export function isWakingAnswer(prompt: string): boolean {
  return /^\(card-\w+\) /.test(prompt);
}

export function wakingAnswer({ cardId, origin, text }: Delivery): string {
  return origin === "person"
    ? `(${cardId}) The person answered in their inbox: ${text}`
    : `(${cardId}) ${asOverseerReply(text)}`;
}

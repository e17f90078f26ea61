import { clipMiddle, fenced, fill } from "../base/text";
import type { Card } from "../inbox/card";
import type { Delivery } from "./deliveries";
import type { Message } from "./messages";
import interruptedNotice from "./prompts/interrupted.md";
import overseerReply from "./prompts/overseer-reply.md";
import recentConversation from "./prompts/recent-conversation.md";
import { isFinishedTurn } from "./questions";

const RECALLED_MESSAGE_LENGTH = 2000;

/** The one label that an overseer's words carry, whichever way they travel. */
export function asOverseerReply(reply: string): string {
  return fill(overseerReply, { reply: fenced(reply) });
}

function subjectOf(card: Card): string {
  if (isFinishedTurn(card)) return "your last message";
  if (card.answer?.parts) return "your questions";
  const questions = card.parts.length > 0 ? card.parts.map(({ question }) => question) : [card.title];
  return `your question${questions.length > 1 ? "s" : ""} ${questions.map((each) => JSON.stringify(each)).join(", ")}`;
}

export function deliveryText(delivery: Delivery, card: Card | undefined): string {
  if (delivery.origin === "keeper") return delivery.text;
  const about = card && subjectOf(card);
  if (delivery.origin === "overseer") return `About ${about ?? "your question"}:\n${asOverseerReply(delivery.text)}`;
  return `${about ? `The person answers ${about}` : "The person says"}:\n${delivery.text}`;
}

function speakerOf({ sender, peer }: Message): string {
  if (sender === "peer") return `The agent ${peer}`;
  return sender === "person" ? "Person" : `You${peer ? `, to the agent ${peer}` : ""}`;
}

export function conversationText(messages: Message[]): string | undefined {
  if (messages.length === 0) return undefined;
  const lines = messages.map(
    (message) => `${speakerOf(message)}: ${clipMiddle(message.text, RECALLED_MESSAGE_LENGTH)}`,
  );
  return fill(recentConversation, { conversation: fenced(lines.join("\n\n")) });
}

export interface PromptParts {
  opening: string[];
  interrupted: boolean;
  deliveries: string[];
}

export function promptText({ opening, interrupted, deliveries }: PromptParts, preamble: string): string {
  return [...opening, preamble, interrupted && interruptedNotice.trim(), ...deliveries].filter(Boolean).join("\n\n");
}

import { z } from "zod";
import { OverseerError } from "../base/errors";
import { id } from "../base/fields";
import { type Item, type ItemDraft, isInOtherWords, itemKind } from "../memory/item";
import { comparable, isQuotedIn, isSaidIn, wholeSentences, withoutRelayed } from "../memory/quotes";
import { endOf, itemText, rememberInput } from "../memory/remember";
import type { Message } from "./conversation";

const PATTERN_NEEDS = 3;

export const proposal = z.strictObject({
  kind: z.enum([...itemKind.options, "ended", "pattern", "skill", "job"]),
  text: itemText,
  message: z.int().optional().describe("The number of the message that it rests on."),
  quote: itemText.optional().describe("Exact words from that message."),
  items: z.array(id).max(20).optional().describe("The items that show a pattern, or the one that has ended."),
  isFromWeb: z.boolean().optional().describe("Whether the message only passes on what a page or a tool said."),
  ...rememberInput.pick({ about: true, canChange: true, endsAt: true, endsOn: true }).shape,
});
export type Proposal = z.output<typeof proposal>;

/** What a proposal is checked against. */
export interface Evidence {
  now: number;
  /** The scribe's name, as the author of its items. */
  scribe: string;
  messages: Message[];
  inForce: Item[];
  retired: Item[];
}

export const refused = (why: string) => new OverseerError("refused", why);

/** The message that it cites, which must hold its quote, and whose word that makes it. */
export function checkCitation({ message: number, quote, isFromWeb }: Proposal, { messages }: Evidence) {
  const message = messages.find((each) => each.number === number);
  if (!message) throw refused("message: give the number of a message of this pass.");
  if (!quote || !isQuotedIn(message.text, quote))
    throw refused(`quote: give three or more words in a row, exactly as message ${number} has them.`);
  const isEcho = () =>
    messages.some((each) => each.speaker === "other" && each.number < message.number && isQuotedIn(each.text, quote));
  const isRelayed =
    message.speaker === "lead"
      ? !isQuotedIn(withoutRelayed(message.text), quote) || isEcho()
      : !isSaidIn(message.text, quote);
  const own = message.speaker === "person" ? "person" : "observed";
  const source: Item["source"] = isFromWeb ? "web" : isRelayed || message.speaker === "other" ? "agent" : own;
  const isOwn = source === own;
  return {
    at: message.at,
    source,
    quote: isOwn ? wholeSentences(message.text, quote) : quote,
    cites: [`said:${number}`],
  };
}

export function checkItem(given: Proposal, kind: Item["kind"], evidence: Evidence): ItemDraft {
  const { now, scribe, inForce, retired } = evidence;
  const { text, about, canChange, endsOn } = given;
  const { at, source, quote, cites } = checkCitation(given, evidence);
  if (kind !== "fact" && kind !== "lesson" && source !== "person" && source !== "observed")
    throw refused(`kind: a ${kind} must be the person's or the lead's own word, and not something passed on.`);
  requireNew(text, evidence);
  const overlaps = (other: string | null) => other !== null && (isQuotedIn(other, quote) || isQuotedIn(quote, other));
  const undone = retired.find((each) => each.updatedAt >= at && (overlaps(each.quote) || overlaps(each.text)));
  if (undone) throw refused(`quote: ${undone.id} said this, and it was retired or merged after that message.`);
  const picture = kind === "standing" && inForce.find((each) => each.kind === "standing");
  if (picture && picture.author !== scribe && picture.updatedAt >= at)
    throw refused(`message: ${picture.id} says where things stand, and is newer than that message.`);
  // "For two days" counts from when it was said.
  const endsAt = given.endsAt === undefined ? undefined : endOf(given.endsAt, at);
  if (endsAt !== undefined && endsAt <= now) throw refused("endsAt: it has ended already.");
  const draft = { kind, text, source, quote, cites, about, canChange, endsAt, endsOn };
  return { ...draft, isUnconfirmed: isInOtherWords(draft) };
}

/** A pattern is never a rule and changes no item, so it can override none. */
export function checkPattern({ text, items = [] }: Proposal, evidence: Evidence): ItemDraft {
  const cites = evidence.inForce.filter((each) => items.includes(each.id) && each.source !== "inferred");
  if (cites.length < PATTERN_NEEDS)
    throw refused(`items: name at least ${PATTERN_NEEDS} items in force that were not themselves inferred.`);
  requireNew(text, evidence);
  return { kind: "lesson", text, source: "inferred", isUnconfirmed: true, cites: cites.map((each) => each.id) };
}

/** Only the lead retires, but for an item whose own event has come. */
export function checkEnding(given: Proposal, evidence: Evidence): Item {
  const item = evidence.inForce.find((each) => given.items?.length === 1 && each.id === given.items[0]);
  if (!item) throw refused("items: name one item in force.");
  if (!item.endsOn) throw refused(`items: ${item.id} does not end on an event, so only the lead may retire it.`);
  const { at, source, quote, cites } = checkCitation(given, evidence);
  if (source !== "person" && (source !== "observed" || item.source === "person"))
    throw refused(`message: only the person${item.source === "person" ? "" : " or the lead"} can say that this ended.`);
  const ownNumber = /^said:(\d+)$/.exec(item.cites[0] ?? "")?.[1];
  const isLater = ownNumber ? Number(given.message) > Number(ownNumber) : at > item.createdAt;
  if (!isLater) throw refused(`message: ${cites[0]} is no later than ${item.id}, so "${quote}" cannot end it.`);
  return item;
}

export function requireNew(text: string, { inForce, retired }: Evidence): void {
  const same = [...inForce, ...retired.filter(({ source }) => source === "inferred")].find(
    (each) => comparable(each.text) === comparable(text),
  );
  if (same)
    throw refused(`text: ${same.id} ${same.status === "active" ? "says this already" : "said this, and was retired"}.`);
}

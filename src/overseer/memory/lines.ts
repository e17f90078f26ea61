import { localDate, localTime } from "../base/times";
import { type Item, isParaphrase, isStale } from "./item";
import type { Words } from "./words";

const KIND_ORDER: Item["kind"][] = ["rule", "decision", "lesson", "standing", "fact"];
const SOURCES = { observed: "observed", agent: "an agent's report", web: "from the web", inferred: "inferred" };

export const minuteOf = (at: number) => localTime(at).slice(0, -3);

/** Later lines are indented, so no text can pass as another item with a better source. */
const hanging = (text: string) => text.replace(/[\n\u2028\u2029]/g, "\n  ");
// An MCP client chooses its own name.
const nameOf = (author: string) => author.replace(/[[\];"]/g, "");

export function sourceText({ source, author, quote, text }: Item): string {
  if (source !== "person") return `${SOURCES[source]}, by ${author === "person" ? "import" : nameOf(author)}`;
  if (author === "person" || !quote || quote === text) return "from the person";
  return `${nameOf(author)}'s wording of the person's ${JSON.stringify(quote)}`;
}

/** One item as a model reads it: whole, and after its source. */
export function itemLine(item: Item, now: number): string {
  const labels = [
    `${item.kind === "standing" ? "where things stand" : item.kind} ${item.id}`,
    sourceText(item),
    localDate(item.kind === "standing" ? item.verifiedAt : item.createdAt),
    item.isPinned && "pinned",
    item.isUnconfirmed && (isParaphrase(item) ? "wording unconfirmed" : "unconfirmed"),
    item.endsAt !== null && `until ${minuteOf(item.endsAt)}`,
    item.endsOn !== null && `until ${JSON.stringify(item.endsOn)}`,
    isStale(item, now) && `possibly stale: last verified ${localDate(item.verifiedAt)}`,
  ];
  return `- [${labels.filter(Boolean).join("; ")}] ${hanging(item.text)}`;
}

/** Only the checked words of an item, with nothing that its author wrote. */
export function quoteLine({ kind, id, source, quote, createdAt, endsAt, endsOn }: Item & { quote: string }): string {
  const labels = [
    `${kind} ${id}`,
    `in the ${source === "person" ? "person" : "lead"}'s own words`,
    localDate(createdAt),
    endsAt !== null && `until ${minuteOf(endsAt)}`,
    endsOn !== null && "until an event",
  ];
  return `- [${labels.filter(Boolean).join("; ")}] ${hanging(quote)}`;
}

export function wordsLine({ at, text, answers, isFounding }: Words): string {
  const what = isFounding ? "the person's founding instruction" : "the person's words";
  return `- [${what}; ${minuteOf(at)}${answers ? `; answering ${JSON.stringify(answers)}` : ""}] ${hanging(text)}`;
}

/** Pinned first, then by kind, with the person's before anybody else's. */
export function inReadingOrder(items: Item[]): Item[] {
  const rank = ({ isPinned, kind, source }: Item) =>
    (isPinned ? 0 : 100) + 2 * KIND_ORDER.indexOf(kind) + (source === "person" ? 0 : 1);
  return items.toSorted((one, other) => rank(one) - rank(other) || one.seq - other.seq);
}

import type { Clock } from "../base/clock";
import { fenced, fill } from "../base/text";
import { CONSOLIDATE_PAST, type MemoryItems } from "./items";
import { inReadingOrder, itemLine, wordsLine } from "./lines";
import { isProjects, type Owner } from "./owner";
import changesPrompt from "./prompts/changes.md";
import consolidatePrompt from "./prompts/consolidate.md";
import wholePrompt from "./prompts/whole.md";
import type { PersonsWords, Words } from "./words";

/** What one conversation has of one memory: each item's line, by its id. */
export type Copy = ReadonlyMap<string, string>;

export interface Request {
  owner: Owner;
  name: string;
  /** Undefined when it may have nothing. */
  had: Copy | undefined;
  isLead: boolean;
  /** Words that are still to reach it as a message. */
  isOnItsWay(words: Words): boolean;
  /** How many characters of entries the way in takes. What does not fit stays owed. */
  room: number;
}

export interface DeliveryNeeds {
  clock: Clock;
  memoryItems: MemoryItems;
  personsWords: PersonsWords;
}

/** The whole memory, or only how it differs from the conversation's copy. The text is empty when nothing differs. */
export function composeDelivery({ clock, memoryItems, personsWords }: DeliveryNeeds, request: Request) {
  const { owner, name, had, isLead } = request;
  const items = inReadingOrder(memoryItems.inForce(owner));
  const lines = new Map(items.map((item) => [item.id, itemLine(item, clock.now())]));
  const copy = new Map(had);
  const entries: string[] = [];
  let { room } = request;
  let leftOut = 0;
  function put(entry: string): boolean {
    if (entry.length > room) return !++leftOut;
    room -= entry.length + 1;
    return entries.push(entry) > 0;
  }
  for (const id of copy.keys()) if (!lines.has(id) && put(`- [${id} no longer holds]`)) copy.delete(id);
  for (const [id, line] of lines) if (copy.get(id) !== line && put(line)) copy.set(id, line);

  // A conversation hears the person's later words as they are said.
  const words = isProjects(owner) ? [] : personsWords.carried(owner).filter((each) => !request.isOnItsWay(each));
  if (!had) for (const each of words) put(wordsLine(each));
  const parts = [
    entries.length > 0 && fill(had ? changesPrompt : wholePrompt, { name, entries: fenced(entries.join("\n")) }),
    !had && words.length > 0 && personsWords.hasUncarried(owner) && "`recall` searches the person's earlier words too.",
    leftOut > 0 && (entries.length > 0 || !had) && `${leftOut} more entries did not fit here. Read them with \`recall\`.`,
    entries.length > 0 && isLead && items.length > CONSOLIDATE_PAST && fill(consolidatePrompt, { count: `${items.length}` }),
  ];
  return { text: parts.filter(Boolean).join("\n\n"), copy: copy as Copy, isEmpty: items.length + words.length === 0 };
}

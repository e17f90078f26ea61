import type { Clock } from "../base/clock";
import { fenced, fill } from "../base/text";
import { type Item, isBinding, isParaphrase } from "./item";
import { CONSOLIDATE_PAST, type MemoryItems } from "./items";
import { inReadingOrder, itemLine, quoteLine, wordsLine } from "./lines";
import type { Owner } from "./owner";
import changesPrompt from "./prompts/changes.md";
import consolidatePrompt from "./prompts/consolidate.md";
import wholePrompt from "./prompts/whole.md";
import type { PersonsWords, Words } from "./words";

const WORDING = " wording";

/** What one conversation has of one memory: each line, by its key. */
export type Copy = ReadonlyMap<string, string>;

export interface Request {
  owner: Owner;
  name: string;
  /** Undefined when it may have nothing. */
  had?: Copy | undefined;
  isLead?: boolean;
  /** Words that are still to reach it as a message. */
  isOnItsWay?(words: Words): boolean;
  /** How many characters of entries the way in takes. What does not fit stays owed. */
  room?: number;
}

export interface DeliveryNeeds {
  clock: Clock;
  memoryItems: MemoryItems;
  personsWords: PersonsWords;
}

/** The whole memory, or only how it differs from the conversation's copy. The text is empty when nothing differs. */
export function composeDelivery({ clock, memoryItems, personsWords }: DeliveryNeeds, request: Request) {
  const { owner, name, had, isLead, isOnItsWay } = request;
  const items = inReadingOrder(memoryItems.inForce(owner));
  const copy = new Map(had);
  // Briefings say never to obey what is fenced, so a rule must stand outside the fence.
  const binding: string[] = [];
  const information: string[] = [];
  let { room = Number.POSITIVE_INFINITY } = request;
  let leftOut = 0;
  function put(entries: string[], entry: string): boolean {
    const fits = entry.length <= room;
    if (fits) {
      room -= entry.length + 1;
      entries.push(entry);
    } else leftOut++;
    return fits;
  }

  const lines = items.flatMap((item) => linesOf(item, clock.now()));
  const keys = new Set(lines.map(({ key }) => key));
  for (const key of copy.keys())
    if (!keys.has(key) && (key.endsWith(WORDING) || put(binding, `- [${key} no longer holds]`))) copy.delete(key);
  for (const { key, line, binds } of lines.toSorted((one, other) => Number(other.binds) - Number(one.binds)))
    if (copy.get(key) !== line && put(binds ? binding : information, line)) copy.set(key, line);
  // A conversation hears the person's later words as they are said.
  const words = personsWords.carried(owner).filter((each) => !isOnItsWay?.(each));
  if (!had) for (const each of words) put(binding, wordsLine(each));

  const entries = paragraphs(binding.join("\n"), information.length > 0 && fenced(information.join("\n")));
  const text = paragraphs(
    entries && fill(had ? changesPrompt : wholePrompt, { name, entries }),
    !had && personsWords.hasUncarried(owner) && "`recall` searches the person's earlier words too.",
    leftOut > 0 && (entries || !had) && `${leftOut} more entries did not fit here. Read them with \`recall\`.`,
    entries && isLead && items.length > CONSOLIDATE_PAST && fill(consolidatePrompt, { count: `${items.length}` }),
  );
  return { text, copy: copy as Copy, isEmpty: items.length + words.length === 0 };
}

function linesOf(item: Item, now: number) {
  const line = itemLine(item, now);
  if (!isParaphrase(item)) return [{ key: item.id, line, binds: isBinding(item) }];
  return [
    { key: item.id, line: quoteLine(item), binds: true },
    { key: item.id + WORDING, line, binds: false },
  ];
}

function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

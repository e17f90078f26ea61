import { z } from "zod";
import type { Clock } from "../base/clock";
import { OverseerError } from "../base/errors";
import { id, writtenLine, writtenText } from "../base/fields";
import type { Caller } from "../base/operation";
import { duration, readTime } from "../base/times";
import type { Cards } from "../inbox/cards";
import type { Access } from "./access";
import { askToConfirm } from "./confirmations";
import type { Hearing } from "./hearing";
import { factSubject, type Item, type ItemDraft, isInOtherWords, itemKind, itemSource } from "./item";
import type { MemoryItems } from "./items";
import { isProjects } from "./owner";
import { checkUndoing } from "./persons-rules";

export const ITEM_LENGTH = 4000;
const LATEST_END = Date.UTC(9999, 0);
export const itemText = z.string().max(ITEM_LENGTH, `must be at most ${ITEM_LENGTH} characters`).pipe(writtenText);

export const rememberInput = z.strictObject({
  text: itemText.optional(),
  kind: itemKind.optional().describe("standing: where things stand."),
  quote: itemText.optional().describe("The person's exact words."),
  source: itemSource.optional(),
  about: factSubject.optional(),
  canChange: z.boolean().optional().describe("For a status, version or the like."),
  endsAt: id.optional().describe("ISO time, or 3d."),
  endsOn: writtenLine(300).optional().describe("An event."),
  id: id.optional().describe("An item to change."),
  action: z.enum(["retire", "verify", "pin", "unpin"]).optional(),
  merge: z.array(id).max(50).optional().describe("Ids to fold into it."),
});
type Input = z.output<typeof rememberInput> & { reason?: string | undefined };

interface Needs {
  clock: Clock;
  cards: Cards;
  memoryItems: MemoryItems;
  hearing: Hearing;
}

const invalid = (message: string) => new OverseerError("invalid", message);

/** A day alone lasts to its end, in local time. */
export function endOf(typed: string, now: number): number {
  const day = /^\d{4}-\d\d-\d\d/.exec(typed)?.[0];
  const isRealDay = !day || new Date(`${day}T00:00Z`).getUTCDate() === Number(day.slice(-2));
  const spanMs = duration.safeParse(typed).data;
  const at = spanMs === undefined ? readTime(typed === day ? `${day}T23:59:59` : typed, now) : now + spanMs;
  if (at === undefined || !isRealDay || at > LATEST_END)
    throw invalid("endsAt: give a time such as 2030-01-31T17:00, or a span such as 2h or 3d.");
  if (at <= now) throw invalid("endsAt: that time has passed.");
  return at;
}

/** Who may add and change what, and on whose word. No agent can name the person as a source: only a checked quote does. */
export function remember(
  needs: Needs,
  input: Input,
  caller: Caller,
  { own, part }: Pick<Access, "own" | "part">,
): Item {
  const { clock, cards, memoryItems, hearing } = needs;
  const { text, quote, action, merge, about, canChange, endsOn } = input;
  if (part === "reader")
    throw new OverseerError("forbidden", "You may only read this memory. End with what you learned.");
  const isPerson = caller.role === "person";
  const heard = quote && !isPerson ? hearing.findQuote(own, caller.sessionId, quote) : undefined;
  const isPersons = isPerson || heard !== undefined;
  const by = { ...caller, reason: input.reason ?? (heard && `The person said: ${heard.quote}`) };
  const endsAt = input.endsAt === undefined ? undefined : endOf(input.endsAt, clock.now());
  const fields = withoutBlanks({ text, kind: input.kind, about, canChange, endsAt, endsOn });

  function provenance(
    kind: Item["kind"],
    wording: string,
  ): Pick<ItemDraft, "source" | "quote" | "cites" | "isUnconfirmed"> {
    if (isPerson) return { source: "person", quote: null, isUnconfirmed: false };
    if (heard) {
      const said = { source: "person", quote: heard.quote } as const;
      const isUnconfirmed = part !== "lead" && isInOtherWords({ ...said, kind, text: wording });
      return { ...said, cites: [heard.cite], isUnconfirmed };
    }
    const claimed = input.source ?? (quote ? "person" : "observed");
    if (kind === "rule" && claimed !== "person" && claimed !== "observed")
      throw new OverseerError("refused", `source: a rule comes from the person or the lead. Save this as a fact.`);
    const isReport = claimed === "person" || (kind === "rule" && part !== "lead");
    return isReport ? { source: "agent", quote: null, isUnconfirmed: true } : { source: claimed, quote };
  }

  function changeable(itemId: string): Item {
    const item = memoryItems.get(itemId, [own]);
    // A project has no lead among its agents, so each tends what it added, and acts on the person's word.
    const isItsOwn = item.sessionId === caller.sessionId && item.source !== "person";
    if (part === "lead" || (isProjects(own) && (isPersons || isItsOwn))) return item;
    const remedy = isProjects(own) ? "Quote the person's words that call for it." : "Tell the lead.";
    throw new OverseerError("forbidden", `id: you may add to this memory, and may not change ${item.id}. ${remedy}`);
  }

  if (input.id === undefined) {
    if (action === "retire" || action === "verify" || action === "unpin" || merge)
      throw invalid("id: name the item to change.");
    if (!text) throw invalid("text: say what to remember, or give the id of an item to change.");
    const kind = input.kind ?? (isPerson || quote || input.source === "person" ? "rule" : "fact");
    if (part !== "lead" && !isProjects(own) && (kind === "standing" || action))
      throw new OverseerError("forbidden", "Only the lead pins, or says where things stand.");
    const draft = { ...fields, text, kind, ...provenance(kind, text), ...(action && { isPinned: true }) };
    const added = memoryItems.add(own, draft, by);
    askToConfirm(cards, added);
    return added;
  }
  let item = changeable(input.id);
  const isRetiring = action === "retire";
  if (isRetiring && item.endsOn && !isPersons)
    throw new OverseerError(
      "refused",
      `quote: it holds until ${JSON.stringify(item.endsOn)}. Quote the person's message that says so.`,
    );
  const isEdit = !merge?.length && (Object.keys(fields).length > 0 || (!!heard && item.source !== "person"));
  // The lead may reword it, since the person's words stay beside its own.
  const isWeakening = heard || input.source || endsAt || endsOn || (input.kind ?? "rule") !== "rule";
  if (!isPerson && item.kind === "rule" && item.source === "person" && (isRetiring || (isEdit && isWeakening)))
    checkUndoing(cards, { item, heard, isRetiring, isLead: part === "lead", now: clock.now() }, caller);
  if (isRetiring) return memoryItems.retire(item, { ...by, reason: by.reason ?? text });
  if (merge?.length) {
    if (!text) throw invalid("text: give the wording of the merged item.");
    const wording = { text, ...(part !== "lead" && item.source === "person" && { isUnconfirmed: true }) };
    item = memoryItems.merge(item, [...new Set(merge)].map(changeable), wording, by);
  } else if (isEdit) {
    const becomesRule = input.kind === "rule" && item.kind !== "rule";
    if (becomesRule && !isPersons && item.source !== "person" && item.source !== "observed")
      throw new OverseerError("refused", "kind: a rule comes from the person or the lead. Quote the person.");
    const isResourced = isPersons || input.source !== undefined || (becomesRule && item.source !== "person");
    item = memoryItems.edit(
      item,
      { ...fields, ...(isResourced && provenance(input.kind ?? item.kind, text ?? item.text)) },
      by,
    );
  } else if (!action) throw invalid("action: say what to change.");
  if (action === "verify") return memoryItems.verify(item, by);
  return action ? memoryItems.pin(item, action === "pin", by) : item;
}

function withoutBlanks<Fields extends object>(fields: Fields): Partial<Fields> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Partial<Fields>;
}

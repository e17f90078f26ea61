import type { Clock } from "../base/clock";
import { OverseerError } from "../base/errors";
import { newId } from "../base/ids";
import { oneLine } from "../base/text";
import { KEEPER, type Ledger } from "../ledger/ledger";
import { insertRow, updateRow } from "../store/rows";
import type { SqlParams, Store } from "../store/store";
import { type HistoryRow, type Item, type ItemDraft, isBinding, isFresh, itemRow } from "./item";
import { keyOf, type Owner } from "./owner";
import { comparable } from "./quotes";

export const CONSOLIDATE_PAST = 150;
// The person has more room, so that a memory which agents have filled still takes their rule.
export const ROOM = { agents: { items: 300, characters: 120_000 }, person: { items: 600, characters: 240_000 } };

/** Who makes a change, and why. A `Caller` is one. */
export interface Hand {
  name: string;
  sessionId?: string | undefined;
  reason?: string | undefined;
}

const sizeOf = ({ text, quote }: Pick<ItemDraft, "text" | "quote">) => text.length + (quote?.length ?? 0);

/** The items of every memory. Each change goes in the item's history and in the ledger. Who may make it is the caller's to check. */
export class MemoryItems {
  constructor(private readonly needs: { store: Store; clock: Clock; ledger: Ledger }) {}

  where(condition: string, params: SqlParams = []): Item[] {
    return this.needs.store.all(itemRow, `SELECT * FROM memory_items WHERE ${condition}`, params);
  }

  /** What holds now, pinned first. An end time counts as it is read, whether or not the keeper has run. */
  inForce(owner: Owner): Item[] {
    const holds = "owner = ? AND status = 'active' AND (ends_at IS NULL OR ends_at > ?)";
    return this.where(`${holds} ORDER BY NOT is_pinned, seq`, [owner, this.needs.clock.now()]);
  }

  /** The paths of the projects that have an item. */
  projects(): string[] {
    return this.where("owner LIKE 'project:%' AND status = 'active' GROUP BY owner").map((each) => keyOf(each.owner));
  }

  /** An item in force. Without `owners` it may be anybody's. */
  get(id: string, owners?: readonly Owner[]): Item {
    const [found] = this.where("id = ?", [id]);
    if (!found || (owners && !owners.includes(found.owner)))
      throw new OverseerError("not-found", `id: there is no item "${oneLine(id, 80)}" in this memory.`);
    if (found.status === "active") return found;
    const fate = found.mergedInto ? `merged into ${found.mergedInto}` : "retired";
    throw new OverseerError("refused", `id: ${id} was already ${fate}.`);
  }

  /** Saying a thing again verifies it, and a new `standing` replaces the last. */
  add(owner: Owner, draft: ItemDraft, by: Hand): Item {
    const held = this.inForce(owner);
    const says = [draft.text, draft.source === "person" && draft.quote].map((text) => text && comparable(text));
    const same = held.find((each) => each.kind === draft.kind && says.includes(comparable(each.text)));
    if (same) return this.repeat(same, draft, by);
    const standing = held.find((each) => each.kind === "standing" && draft.kind === "standing");
    if (standing) return this.edit(standing, { quote: null, cites: [], ...draft }, by);
    this.requireRoom(held, 1, sizeOf(draft), draft.source === "person" || by.name === "person");
    const id = newId("memory");
    const now = this.needs.clock.now();
    return this.needs.store.transaction(() => {
      insertRow(this.needs.store, "memory_items", {
        ...draft,
        ...{ id, owner, author: by.name, sessionId: by.sessionId, cites: JSON.stringify(draft.cites ?? []) },
        ...{ status: "active", createdAt: now, updatedAt: now, verifiedAt: now },
        about: draft.kind === "fact" ? (draft.about ?? "project") : null,
        canChange: draft.canChange ?? false,
        isPinned: draft.isPinned ?? false,
        isUnconfirmed: draft.isUnconfirmed ?? draft.source === "inferred",
      });
      return this.change(id, {}, "added", by);
    });
  }

  /** Each keeps its source, author and dates. */
  copyAll(from: Owner, to: Owner): void {
    for (const { seq: _seq, cites, ...item } of this.inForce(from))
      insertRow(this.needs.store, "memory_items", {
        ...item,
        id: newId("memory"),
        owner: to,
        cites: JSON.stringify(cites),
      });
  }

  /** What the person worded stays as the quote when another rewords it. */
  edit(item: Item, { cites, ...change }: Partial<ItemDraft>, by: Hand): Item {
    const { text = item.text, source } = change;
    const isReworded = text !== item.text;
    const kept = item.quote ?? (isReworded && item.source === "person" && by.name !== "person" ? item.text : null);
    const quote = change.quote === undefined ? kept : change.quote;
    const growth = sizeOf({ text, quote }) - sizeOf(item);
    if (growth > 0) this.requireRoom(this.inForce(item.owner), 0, growth, by.name === "person");
    const fields = {
      ...change,
      quote,
      author: isReworded ? by.name : undefined,
      isUnconfirmed: change.isUnconfirmed ?? (source && source === "inferred"),
      cites: cites && JSON.stringify(cites),
      verifiedAt: this.needs.clock.now(),
    };
    return this.change(item.id, fields, "edited", by);
  }

  /** It was checked and still holds. Only the person confirms what was unconfirmed, which makes it theirs. */
  verify(item: Item, by: Hand): Item {
    const confirmed = item.isUnconfirmed &&
      by.name === "person" && { isUnconfirmed: false, source: "person", quote: null };
    return this.change(item.id, { verifiedAt: this.needs.clock.now(), ...confirmed }, "verified", by);
  }

  pin(item: Item, isPinned: boolean, by: Hand): Item {
    return this.change(item.id, { isPinned }, isPinned ? "pinned" : "unpinned", by);
  }

  retire(item: Item, by: Hand): Item {
    return this.change(item.id, { status: "retired", reason: by.reason }, "retired", by);
  }

  /** `into` takes the new text and all that the others cite. A rule stays a rule, and a pin stays. */
  merge(into: Item, others: Item[], change: Pick<ItemDraft, "text" | "isUnconfirmed">, by: Hand): Item {
    const all = [into, ...others];
    if (others.some((each) => each.id === into.id || each.owner !== into.owner))
      throw new OverseerError("invalid", "merge: name other items of the same memory.");
    if (all.some((each) => (each.kind === "rule") !== (into.kind === "rule")))
      throw new OverseerError("refused", "merge: a rule can be merged only with rules.");
    if (all.some((each) => (each.source === "person") !== (into.source === "person")))
      throw new OverseerError("refused", "merge: what came from the person can be merged only with the like.");
    if (all.some((each) => each.endsAt !== into.endsAt || each.endsOn !== into.endsOn))
      throw new OverseerError("refused", "merge: these items do not end at the same time.");
    const quotes = all.flatMap((each) => each.quote ?? (each.source === "person" ? each.text : []));
    return this.needs.store.transaction(() => {
      for (const { id } of others) this.change(id, { status: "merged", mergedInto: into.id }, "merged", by);
      const cites = [...new Set(all.flatMap((each) => each.cites))];
      const some = (flag: "isPinned" | "isUnconfirmed" | "canChange") => ({ [flag]: all.some((each) => each[flag]) });
      const flags = { ...some("isPinned"), ...some("isUnconfirmed"), ...some("canChange") };
      return this.edit(into, { cites, quote: [...new Set(quotes)].join(" … ") || null, ...flags, ...change }, by);
    });
  }

  /** Retires what has reached its end time, and says when the next one does. */
  reconcile(): number | undefined {
    for (const item of this.where("status = 'active' AND ends_at IS NOT NULL ORDER BY ends_at")) {
      if ((item.endsAt ?? 0) > this.needs.clock.now()) return item.endsAt ?? undefined;
      this.retire(item, { name: KEEPER, reason: "Its end time came." });
    }
    return undefined;
  }

  /** A repeat never shortens or weakens what came from somebody with more say. */
  private repeat(same: Item, draft: ItemDraft, by: Hand): Item {
    const isLeadsWording =
      !draft.isUnconfirmed && comparable(draft.text) !== comparable(same.text) && isFresh(same, this.needs.clock.now());
    const isWeaker =
      isBinding(same) && (draft.isUnconfirmed || (draft.source !== "person" && draft.source !== "observed"));
    const mayReplace = by.name === "person" || (same.source === "person" ? isLeadsWording : !isWeaker);
    const [forGood, ends] = [{ endsAt: null, endsOn: null }, draft.endsAt || draft.endsOn];
    if (mayReplace && (draft.source === "person" || ends)) return this.edit(same, { ...forGood, ...draft }, by);
    const isProlonged = draft.source === "person" && !draft.isUnconfirmed && !ends && (same.endsAt || same.endsOn);
    return isProlonged ? this.edit(same, forGood, by) : this.verify(same, by);
  }

  private requireRoom(held: Item[], moreItems: number, moreCharacters: number, isPersons: boolean): void {
    const room = isPersons ? ROOM.person : ROOM.agents;
    const characters = held.reduce((sum, each) => sum + sizeOf(each), moreCharacters);
    if ((moreItems === 0 || held.length + moreItems <= room.items) && characters <= room.characters) return;
    const limit = `${room.items} items and ${room.characters} characters`;
    throw new OverseerError("refused", `This memory is full: it holds ${limit}. Merge or retire some first.`);
  }

  private change(id: string, fields: Parameters<typeof updateRow>[3], change: HistoryRow["change"], by: Hand): Item {
    const { store, clock, ledger } = this.needs;
    const { name: actor, reason = null, sessionId = null } = by;
    return store.transaction(() => {
      updateRow(store, "memory_items", id, { ...fields, updatedAt: clock.now() });
      const [item] = this.where("id = ?", [id]);
      if (!item) throw new OverseerError("not-found", `id: there is no item "${id}".`);
      const { owner, text } = item;
      insertRow(store, "memory_history", { owner, itemId: id, at: clock.now(), actor, change, text, reason });
      ledger.record({ actor, action: `memory.${change}`, summary: oneLine(text, 200), detail: id, reason, sessionId });
      return item;
    });
  }
}

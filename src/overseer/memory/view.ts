import { z } from "zod";
import { messageOf } from "../base/errors";
import type { MemoryHealth } from "./health";
import { type Item, isParaphrase, isStale, item, owner as ownerField } from "./item";
import { CONSOLIDATE_PAST } from "./items";
import type { Owner } from "./owner";
import { type MemoryProgress, progress } from "./progress";
import type { Reminders } from "./reminders";
import type { ToolNeeds } from "./tools";

export interface ViewNeeds extends ToolNeeds {
  reminders: Reminders;
  memoryHealth: MemoryHealth;
  memoryProgress: MemoryProgress;
}

export const itemView = item.extend({ isStale: z.boolean(), isParaphrase: z.boolean() });
export const viewItem = (each: Item, now: number) => ({
  ...each,
  isStale: isStale(each, now),
  isParaphrase: isParaphrase(each),
});

export const healthView = progress.extend({
  owner: ownerField,
  name: z.string(),
  isOn: z.boolean(),
  /** Whether all of it can be loaded. */
  isWhole: z.boolean(),
  count: z.int(),
  needsConsolidating: z.boolean(),
  changedAt: z.number().nullable(),
  /** When a conversation last accepted it, since this host started. */
  deliveredAt: z.number().nullable(),
  /** Whether the next message carries all of it. */
  isOwed: z.boolean(),
  troubles: z.array(z.string()),
});

export function viewHealth(needs: ViewNeeds, owner: Owner): z.infer<typeof healthView> {
  const { memoryItems, personsWords, memoryAccess, memoryProgress, memoryHealth, reminders } = needs;
  let [items, times, loadFailure]: [Item[], number[], string] = [[], [], ""];
  try {
    items = memoryItems.inForce(owner);
    const latest = memoryItems.where("owner = ? ORDER BY updated_at DESC LIMIT 1", [owner]);
    times = [...latest.map((each) => each.updatedAt), ...personsWords.carried(owner).map((each) => each.at)];
  } catch (error) {
    loadFailure = `The memory could not be loaded: ${messageOf(error)}`;
  }
  return {
    ...memoryProgress.of(owner),
    ...reminders.reach(owner),
    owner,
    name: memoryAccess.nameOf(owner),
    isOn: memoryAccess.isOn(owner),
    isWhole: !loadFailure,
    count: items.length,
    needsConsolidating: items.length > CONSOLIDATE_PAST,
    changedAt: times.length > 0 ? Math.max(...times) : null,
    troubles: [loadFailure, memoryHealth.scribeTrouble(owner)].filter(Boolean),
  };
}

import { existsSync, lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { type Clock, HOUR_MS } from "../base/clock";
import { messageOf } from "../base/errors";
import type { Log } from "../base/log";
import type { DueAt } from "../base/reconcile";
import { replaceFile } from "../install/files";
import type { Archive } from "../store/archive";
import type { Store } from "../store/store";
import type { MemoryAccess } from "./access";
import type { HistoryRow, Item } from "./item";
import { owner as ownerField } from "./item";
import type { MemoryItems } from "./items";
import { inReadingOrder, itemLine, wordsLine } from "./lines";
import type { Owner } from "./owner";
import type { Reminders } from "./reminders";
import type { PersonsWords, Words } from "./words";

const MIRROR_NOTE =
  "Overseer writes this copy, and replaces any edit. Change the memory in the hub, or tell the agent.";
const versionRow = z.object({ owner: ownerField, version: z.number() });

interface Needs {
  store: Store;
  clock: Clock;
  log: Log;
  memoryItems: MemoryItems;
  personsWords: PersonsWords;
  memoryAccess: MemoryAccess;
  reminders: Reminders;
  wordsArchive: Archive<Words>;
  itemArchive: Archive<Item>;
  historyArchive: Archive<HistoryRow>;
}

/** Keeps the database small, and each agent's `memory/MEMORY.md` like its memory. */
export class MemoryUpkeep {
  private readonly mirrored = new Map<Owner, string>();

  constructor(private readonly needs: Needs) {}

  async reconcile(): Promise<DueAt> {
    const { store, clock, log, memoryAccess, reminders, wordsArchive, itemArchive, historyArchive } = this.needs;
    reminders.forgetEnded();
    const versions = `SELECT owner, total(version) AS version FROM (
      SELECT owner, max(seq) AS version FROM memory_history GROUP BY owner
      UNION ALL SELECT owner, 2 * total(seq) - total(seq * is_carried) FROM memory_words GROUP BY owner) GROUP BY owner`;
    for (const { owner, version } of store.all(versionRow, versions)) {
      const folder = memoryAccess.isOn(owner) && memoryAccess.folderOf(owner);
      if (!folder) continue;
      const path = join(folder, "memory", "MEMORY.md");
      // Items also grow stale with no change.
      const state = () => `${version} ${Math.floor(clock.now() / HOUR_MS)} ${existsSync(path)}`;
      if (this.mirrored.get(owner) === state()) continue;
      await this.mirror(owner, path).catch((error) => log("warn", `${path} was not written: ${messageOf(error)}`));
      this.mirrored.set(owner, state());
    }
    await wordsArchive.moveOld({ keep: 10, where: "NOT is_carried" });
    await itemArchive.moveOld({ keep: 100, where: "status <> 'active'" });
    await historyArchive.moveOld({ keep: 100 });
    return undefined;
  }

  private async mirror(owner: Owner, path: string): Promise<void> {
    const { store, clock, memoryItems, personsWords, memoryAccess } = this.needs;
    const items = inReadingOrder(memoryItems.inForce(owner)).map((item) => itemLine(item, clock.now()));
    const words = personsWords.carried(owner).map(wordsLine);
    const sections = [items.join("\n"), words.length > 0 && `## Your words\n\n${words.join("\n")}`].filter(Boolean);
    const text = [`# Memory: ${memoryAccess.nameOf(owner)}`, MIRROR_NOTE, ...sections].join("\n\n");
    await store.durable();
    // The agent could plant one, to have us write outside its sandbox.
    if (lstatSync(dirname(path), { throwIfNoEntry: false })?.isSymbolicLink()) throw new Error("Its folder is a link.");
    replaceFile(path, `${text}\n`, 0o600);
  }
}

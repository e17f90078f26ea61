import { basename } from "node:path";
import { z } from "zod";
import { codeOf, messageOf } from "../base/errors";
import { oneLine } from "../base/text";
import type { Card } from "../inbox/card";
import type { Cards } from "../inbox/cards";
import { KEEPER } from "../ledger/ledger";
import type { Store } from "../store/store";
import type { MemoryAccess } from "./access";
import { claudeMemoryFolder, readClaudeMemories } from "./claude-import";
import type { MemoryItems } from "./items";
import { projectOwner } from "./owner";

export const offerTables = ["CREATE TABLE memory_offers (project TEXT PRIMARY KEY)"];

const TOPIC = "memory-import";
const SHOWN = 10;
const projectRow = z.object({ project: z.string() });

interface Needs {
  store: Store;
  cards: Cards;
  env: NodeJS.ProcessEnv;
  memoryItems: MemoryItems;
  memoryAccess: MemoryAccess;
}

/** Offers, once for each project, to take in what Claude Code remembers of it. */
export class ImportOffers {
  private readonly lookedAt = new Set<string>();

  constructor(private readonly needs: Needs) {}

  async reconcile(): Promise<undefined> {
    const { store, cards, memoryAccess } = this.needs;
    const unoffered = `SELECT project FROM sessions WHERE project IS NOT NULL UNION SELECT project FROM agents
      WHERE project IS NOT NULL EXCEPT SELECT project FROM memory_offers`;
    for (const { project } of store.all(projectRow, unoffered)) {
      if (this.lookedAt.has(project) || !memoryAccess.isOn(projectOwner(project))) continue;
      this.lookedAt.add(project);
      await this.offer(project);
    }
    for (const card of cards.awaitingAction(TOPIC)) await this.actOn(card);
    return undefined;
  }

  private async offer(project: string): Promise<void> {
    const { store, cards, env } = this.needs;
    const folder = claudeMemoryFolder(env, project);
    const { drafts } = await readClaudeMemories(folder);
    if (drafts.length === 0) return;
    const body = [
      `Every agent in this project would get them, whoever makes its model. They are copied once, and ${folder} stays as it is.\n`,
      ...drafts.slice(0, SHOWN).map(({ text }) => `- ${oneLine(text, 120)}`),
      drafts.length > SHOWN ? `and ${drafts.length - SHOWN} more` : "",
    ];
    store.transaction(() => {
      store.run("INSERT INTO memory_offers (project) VALUES (?)", [project]);
      const title = `Import what Claude Code remembers of ${basename(project)}?`;
      const options = ["Import", "No"];
      cards.raise({
        kind: "approval",
        topic: TOPIC,
        title,
        body: body.join("\n").trim(),
        options,
        project,
        source: KEEPER,
      });
    });
  }

  private async actOn(card: Card): Promise<void> {
    const { store, cards, env, memoryItems } = this.needs;
    const { project, answer } = card;
    const folder = project && answer?.choices[0] === 1 ? claudeMemoryFolder(env, project) : undefined;
    const { drafts, skipped } = await readClaudeMemories(folder);
    store.transaction(() => {
      if (!cards.markActedOn(card) || !project) return;
      for (const draft of drafts) {
        try {
          memoryItems.add(projectOwner(project), draft, { name: "Claude Code", reason: "You chose to import it." });
        } catch (error) {
          if (codeOf(error) !== "refused") throw error;
          skipped.push(`${draft.cites?.join()}: ${messageOf(error)}`);
        }
      }
      if (skipped.length === 0) return;
      const title = `Some of Claude Code's memories of ${basename(project)} were not imported`;
      cards.raise({
        kind: "alert",
        topic: `${TOPIC}-skipped`,
        title,
        body: skipped.join("\n"),
        project,
        source: KEEPER,
        isForPerson: true,
      });
    });
  }
}

import { z } from "zod";
import { OverseerError } from "../base/errors";
import type { Archive } from "../store/archive";
import { booleanColumn } from "../store/columns";
import { insertRow } from "../store/rows";
import type { Store } from "../store/store";
import { owner } from "./item";
import type { Owner } from "./owner";
import { isSaidIn } from "./quotes";

export const wordsTables = [
  `CREATE TABLE memory_words (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, at INTEGER NOT NULL, text TEXT NOT NULL,
    answers TEXT, origin TEXT NOT NULL, is_founding INTEGER NOT NULL, is_carried INTEGER NOT NULL)`,
  "CREATE INDEX memory_words_by_owner ON memory_words (owner, is_carried)",
];

export const words = z.object({
  seq: z.int(),
  owner,
  at: z.number(),
  text: z.string(),
  /** The question that they answer, in the agent's words. */
  answers: z.string().nullable(),
  /** Where they were said, such as `message:40` or a card's id. */
  origin: z.string(),
  isFounding: z.boolean(),
  /** They go with the whole memory. The others are kept for `recall`. */
  isCarried: z.boolean(),
});
export type Words = z.infer<typeof words>;
export const wordsRow = words.extend({ isFounding: booleanColumn, isCarried: booleanColumn });

/** Beside the founding instruction. Two of the longest messages fit. */
export const CARRIED_CHARACTERS = 42_000;
const LABEL_CHARACTERS = 40;
const SEARCHED = 5000;
const LASTING_WORDS =
  `always|never|from now on|going forward|in (?:the )?future|(?:every|next) time|remember|rule|don['’]?t|do not|must|stop
|i (?:told you|prefer)|immer|nie|niemals|toujours|jamais|siempre|nunca|sempre|всегда|никогда`.replace("\n", "");
const SOUNDS_LASTING = new RegExp(`(?<!\\p{L})(?:${LASTING_WORDS})(?!\\p{L})|总是|永远|不要|必ず|今後|항상|절대`, "iu");

/** A guess at whether the person gives a rule. It only orders and prompts, and never makes one. */
export const soundsLasting = (text: string) => SOUNDS_LASTING.test(text);

const sizeOf = ({ text, answers }: Words) => text.length + (answers?.length ?? 0) + LABEL_CHARACTERS;

/** What the person said to an owner, exactly and for good. Whole messages leave the delivery, and none is ever cut. */
export class PersonsWords {
  constructor(private readonly needs: { store: Store; wordsArchive: Archive<Words> }) {}

  /** The first words of a memory are its founding instruction, unless they only answer a question. Returns their `seq`. */
  save(owner: Owner, said: Pick<Words, "at" | "text" | "origin"> & { answers?: string }): number | undefined {
    const { store } = this.needs;
    return store.transaction(() => {
      const isFounding = !said.answers && !this.carried(owner).some((each) => each.isFounding);
      insertRow(store, "memory_words", { ...said, owner, isFounding, isCarried: true });
      const carried = this.carried(owner);
      const others = carried.filter((each) => !each.isFounding);
      let excess = others.reduce((sum, each) => sum + sizeOf(each), -CARRIED_CHARACTERS);
      // Long text says "always" by chance, and the latest messages are the conversation.
      const isWorthKeeping = (each: Words, index: number) =>
        index >= others.length - 5 || (each.text.length <= 1000 && soundsLasting(each.text));
      for (const each of [...others.filter((...at) => !isWorthKeeping(at[0], at[1])), ...others]) {
        if (excess <= 0) break;
        if (store.run("UPDATE memory_words SET is_carried = 0 WHERE seq = ? AND is_carried", [each.seq]))
          excess -= sizeOf(each);
      }
      return carried.at(-1)?.seq;
    });
  }

  copyCarried(from: Owner, to: Owner): void {
    for (const { seq: _seq, ...said } of this.carried(from))
      insertRow(this.needs.store, "memory_words", { ...said, owner: to });
  }

  /** They stay on record, and are no longer repeated. */
  retire(seq: number): void {
    const { store } = this.needs;
    const found = store.get(wordsRow, "SELECT * FROM memory_words WHERE seq = ? AND is_carried", [seq]);
    if (!found) throw new OverseerError("not-found", `words: no message ${seq} is being repeated.`);
    if (found.isFounding) throw new OverseerError("refused", "words: the founding instruction always stays.");
    store.run("UPDATE memory_words SET is_carried = 0 WHERE seq = ?", [seq]);
  }

  /** Oldest first. */
  carried(owner: Owner): Words[] {
    return this.needs.store.all(wordsRow, "SELECT * FROM memory_words WHERE owner = ? AND is_carried ORDER BY seq", [
      owner,
    ]);
  }

  hasUncarried(owner: Owner): boolean {
    const carried = this.carried(owner).length;
    return this.page(owner, carried + 1).length > carried;
  }

  /** Newest first, from the database and the archive. */
  page(owner: Owner, limit = SEARCHED, before?: number): Words[] {
    return this.needs.wordsArchive.page({ limit, before, equal: { owner } });
  }

  /** The latest message in which the person said this. */
  findQuote(owner: Owner, quote: string): Words | undefined {
    const hasIt = (each: Words) => isSaidIn(each.text, quote);
    return this.carried(owner).findLast(hasIt) ?? this.page(owner).find(hasIt);
  }
}

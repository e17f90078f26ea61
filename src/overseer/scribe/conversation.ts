import { z } from "zod";
import type { Clock } from "../base/clock";
import { LIMITS } from "../base/limits";
import { fenced } from "../base/text";
import type { MemoryAccess } from "../memory/access";
import { minuteOf } from "../memory/lines";
import { agentOwner } from "../memory/owner";
import type { MemoryProgress } from "../memory/progress";
import { type Said, said } from "../sessions/said";
import type { Store } from "../store/store";
import type { Transcripts } from "../store/transcripts";
import type { ScribeRecords } from "./records";

export const PASS_CHARACTERS = 80_000;
// So that a pass of very short messages is no longer than any other.
const HEADING_CHARACTERS = 70;
const PIECES = new RegExp(`.{1,${LIMITS.text}}`, "gsu");
const SPEAKERS = { person: "the person", lead: "the lead", other: "neither the person nor the lead" };

const message = said.extend({ number: z.int(), at: z.number() });
export type Message = z.infer<typeof message>;

interface Needs {
  store: Store;
  clock: Clock;
  transcripts: Transcripts;
  memoryAccess: MemoryAccess;
  memoryProgress: MemoryProgress;
  scribeRecords: ScribeRecords;
}

const logOf = (agentId: string) => `said-${agentId}`;
const sizeOf = ({ text, context = "" }: Said) => text.length + context.length + HEADING_CHARACTERS;

/** What was said to and by each agent, numbered, in a file beside its transcript. The cursor is the last number read. */
export class Conversations {
  constructor(private readonly needs: Needs) {}

  note(agentId: string, whole: Said): void {
    const { store, clock, transcripts, memoryAccess, memoryProgress, scribeRecords } = this.needs;
    const owner = agentOwner(agentId);
    if (!memoryAccess.isOn(owner)) return;
    const at = clock.now();
    for (const text of whole.text.match(PIECES) ?? []) {
      const { unreadCharacters, unreadSince } = memoryProgress.of(owner);
      const piece: Message = { ...whole, text, at, number: scribeRecords.of(agentId).saidCount + 1 };
      store.transaction(() => {
        scribeRecords.update(agentId, { saidCount: piece.number, lastSaidAt: at });
        const unread = { unreadCharacters: unreadCharacters + sizeOf(piece), unreadSince: unreadSince ?? at };
        memoryProgress.report(owner, unread);
      });
      transcripts.append(logOf(agentId), piece);
    }
  }

  /** Oldest first. It lacks whatever is older than transcripts are kept. */
  unread(agentId: string): Message[] {
    const { transcripts, memoryProgress, scribeRecords } = this.needs;
    const cursor = Number(memoryProgress.of(agentOwner(agentId)).cursor);
    const { saidCount } = scribeRecords.of(agentId);
    const found = new Map<number, Message>();
    let before: string | undefined;
    do {
      const page = transcripts.page(logOf(agentId), message, { before, limit: LIMITS.page });
      // A number is used again when the store did not keep its first use.
      for (const each of page.entries)
        if (each.number > cursor && each.number <= saidCount && !found.has(each.number)) found.set(each.number, each);
      before = page.next;
    } while (before && found.size < saidCount - cursor);
    return [...found.values()].sort((one, other) => one.number - other.number);
  }

  markRead(agentId: string, through: number): void {
    const { memoryProgress } = this.needs;
    const left = this.unread(agentId).filter(({ number }) => number > through);
    memoryProgress.report(agentOwner(agentId), {
      cursor: String(through),
      unreadCharacters: left.reduce((sum, each) => sum + sizeOf(each), 0),
      unreadSince: left[0]?.at ?? null,
    });
  }
}

/** The oldest messages that one pass takes. None is cut. */
export function onePassOf(unread: Message[]): Message[] {
  let size = 0;
  return unread.filter((each) => {
    size += sizeOf(each);
    return size <= PASS_CHARACTERS;
  });
}

export function messageText({ number, at, speaker, context, text }: Message): string {
  const labels = [`Message ${number}`, minuteOf(at), `from ${SPEAKERS[speaker]}`, context && JSON.stringify(context)];
  return `${labels.filter(Boolean).join("; ")}\n${fenced(text)}`;
}

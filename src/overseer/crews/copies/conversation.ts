import { LIMITS } from "../../base/limits";
import { scrubSecrets } from "../../base/secrets";
import { clipMiddle, fenced } from "../../base/text";
import type { Message } from "../../sessions/messages";
import { COMPACTED, transcriptEntry } from "../../sessions/transcript";
import type { Archive } from "../../store/archive";
import type { Transcripts } from "../../store/transcripts";

const CARRIED_CHARACTERS = 60_000;
const MOST_READ = 2000;

export interface ConversationNeeds {
  transcripts: Transcripts;
  messageArchive: Archive<Message>;
}

/** The first thing that the person wrote to a session. */
export function openingMessageOf({ messageArchive }: ConversationNeeds, sessionId: string): string | undefined {
  let oldest: Message | undefined;
  const equal = { session_id: sessionId, sender: "person" };
  for (;;) {
    const page = messageArchive.page({ before: oldest?.seq, limit: LIMITS.page, equal });
    oldest = page.at(-1) ?? oldest;
    if (page.length < LIMITS.page) return oldest?.text;
  }
}

function speakerOf({ sender, peer }: Message, name: string): string {
  if (sender === "agent") return peer ? `${name}, to ${peer}` : name;
  return sender === "person" ? "The person" : `The agent ${peer}`;
}

/** What was said since the last compaction. Prompts stay out, since they repeat memory that may no longer hold. */
export async function carriedConversation(needs: ConversationNeeds, sessionId: string, name: string): Promise<string> {
  const { entries, next } = needs.transcripts.page(sessionId, transcriptEntry, { limit: MOST_READ });
  const compaction = entries.find(({ kind, text }) => kind === "notice" && text === COMPACTED);
  const since = compaction ? entries.slice(0, entries.indexOf(compaction)) : entries;
  const from = (compaction ?? (next ? since.at(-1) : undefined))?.at ?? 0;
  const read = needs.messageArchive.page({ limit: MOST_READ, equal: { session_id: sessionId } });
  const messages = read.filter(({ at }) => at >= from).reverse();
  const isMessage = (reply: string) => messages.some(({ sender, text }) => sender === "agent" && text.includes(reply));
  const replies = since.filter(({ kind, text }) => kind === "reply" && !isMessage(text)).reverse();
  const whole = [
    ...messages.map((each) => ({ at: each.at, line: `${speakerOf(each, name)}: ${each.text}` })),
    ...replies.map(({ at, text }) => ({ at, line: `${name}: ${text}` })),
  ]
    .sort((one, other) => one.at - other.at)
    .map(({ line }) => line)
    .join("\n\n");
  const isPartlyRead = (!compaction && next !== undefined) || messages.length === MOST_READ;
  const notes = [
    compaction ? "This is what was said since its last compaction." : "It has not been compacted.",
    isPartlyRead && `What is older than its latest ${MOST_READ} entries is left out.`,
    whole.length > CARRIED_CHARACTERS && "It is too long, so the middle is left out, where a mark says how much.",
  ];
  // Half a secret is not recognised, so each end is scrubbed with a margin that is then cut off.
  const margined = CARRIED_CHARACTERS / 2 + LIMITS.path;
  const [head, middle, tail] =
    whole.length > 2 * margined
      ? [whole.slice(0, margined), whole.slice(margined, -margined), whole.slice(-margined)]
      : [whole, "", ""];
  const scrubbed = `${await scrubSecrets(head)}${"…".repeat(middle.length)}${await scrubSecrets(tail)}`;
  return `${notes.filter(Boolean).join(" ")}\n\n${fenced(clipMiddle(scrubbed, CARRIED_CHARACTERS) || "Nothing.")}`;
}

import { captured } from "../base/fields";
import { clipMiddle, fenced, fill } from "../base/text";
import { transcriptEntry } from "../sessions/transcript";
import type { Transcripts } from "../store/transcripts";
import context from "./prompts/context.md";

const ENTRIES = 300;
const ENTRY_LENGTH = 6000;
const WHOLE_LENGTH = 40_000;
const LABELS = { prompt: "It was told", reply: "It said", tool: "It did" };

/** The end of a session's transcript, with the part of its running turn that is not written yet. */
export async function contextOf(transcripts: Transcripts, sessionId: string, unwritten = ""): Promise<string> {
  const { entries, next } = transcripts.page(sessionId, transcriptEntry, { limit: ENTRIES });
  const newestFirst = [{ kind: "reply", text: unwritten } as const, ...entries].flatMap(({ kind, text }) =>
    kind === "briefing" || kind === "notice" || !text ? [] : `${LABELS[kind]}: ${clipMiddle(text, ENTRY_LENGTH)}`,
  );
  let length = 0;
  const kept = newestFirst.filter((line) => {
    length += line.length + 2;
    return length <= WHOLE_LENGTH;
  });
  return fill(context, {
    trimmed: next || kept.length < newestFirst.length ? " What came before it is left out." : "",
    conversation: fenced(await captured(kept.reverse().join("\n\n"), WHOLE_LENGTH)),
  });
}

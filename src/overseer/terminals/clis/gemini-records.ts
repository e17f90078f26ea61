import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { ContextWatch } from "../../backends/context-watch";

const message = z.object({ content: z.string() });
const promptLog = z.array(z.object({ sessionId: z.string(), message: z.string() }));

/** Only its interactive screen logs prompts. `gemini -p` runs the same hooks, and one that waited would hang a script. */
export function wasTypedAtItsPrompt(transcript: string, sessionId: string, prompt: string): boolean {
  try {
    const log = promptLog.parse(JSON.parse(readFileSync(join(transcript, "..", "..", "logs.json"), "utf8")));
    const last = log.findLast((entry) => entry.sessionId === sessionId);
    return !!last && prompt.includes(last.message);
  } catch {
    return false;
  }
}

/** Its hook joins every message since the person's prompt, a question that has been answered included. */
export function lastMessageOf(transcript: string, joined: string): string {
  try {
    const line = readFileSync(transcript, "utf8")
      .split("\n")
      .findLast((each) => each.includes('"type":"gemini"'));
    const last = message.parse(JSON.parse(line ?? "")).content.trim();
    return last && joined.trimEnd().endsWith(last) ? last : joined;
  } catch {
    return joined;
  }
}

/** How often the context has shrunk, by the size that it records with each reply. */
export function compactionsIn(transcript: string): number | undefined {
  try {
    const watch = new ContextWatch();
    const replies = readFileSync(transcript, "utf8")
      .split("\n")
      .filter((line) => line.startsWith('{"id"'));
    const sizes = replies.flatMap((line) => /"tokens":\{"input":(\d+)/.exec(line)?.[1] ?? []);
    return sizes.filter((size) => watch.noteSize(Number(size))).length;
  } catch {
    return undefined;
  }
}

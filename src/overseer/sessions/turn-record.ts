import { captured } from "../base/fields";
import { LIMITS } from "../base/limits";
import { clipMiddle } from "../base/text";
import type { TranscriptEntry } from "./transcript";

// The last word may be the start of a secret, as may all of a key that has not ended.
function settledPart(text: string): string {
  const keyStart = text.lastIndexOf("-----BEGIN");
  let end = keyStart > text.lastIndexOf("-----END") ? keyStart : text.length;
  while (/[!-~]/.test(text.charAt(end - 1))) end--;
  return text.slice(0, end).trim();
}

/** Gathers what an agent streams in one turn, and writes it to the transcript scrubbed and in order. */
export class TurnRecord {
  private streamed = "";
  private readonly replies: string[] = [];
  private written: Promise<void> = Promise.resolve();

  constructor(private readonly write: (kind: TranscriptEntry["kind"], text: string) => void) {}

  addText(text: string): void {
    if (this.streamed.length < LIMITS.capturedText) this.streamed += text;
  }

  addToolCall(title: string): void {
    this.flush();
    this.enqueue("tool", title);
  }

  addNotice(text: string): void {
    this.flush();
    this.enqueue("notice", text);
  }

  /** What it has said so far, and the end of that which the transcript does not have yet. */
  async draft(): Promise<{ said: string; unwritten: string }> {
    const { streamed, written } = this;
    const earlier = await written.then(() => this.replies.slice());
    const unwritten = await captured(settledPart(streamed));
    return { said: clipMiddle([...earlier, unwritten].join("\n\n").trim(), LIMITS.text), unwritten };
  }

  /** Resolves to everything that it said. */
  async finish(): Promise<string> {
    this.flush();
    await this.written;
    return clipMiddle(this.replies.join("\n\n"), LIMITS.text);
  }

  // A secret can straddle chunks, so text is scrubbed only when a stretch of it is complete.
  private flush(): void {
    if (this.streamed.trim()) this.enqueue("reply", this.streamed.trim());
    this.streamed = "";
  }

  private enqueue(kind: TranscriptEntry["kind"], raw: string): void {
    this.written = this.written.then(async () => {
      const text = await captured(raw, LIMITS.capturedText);
      if (kind === "reply") this.replies.push(text);
      this.write(kind, text);
    });
  }
}

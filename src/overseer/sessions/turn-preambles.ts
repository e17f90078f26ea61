import type { Interject } from "../backends/backend";
import { fill } from "../base/text";
import type { Preamble, Preambles } from "./preamble";
import compactedPrompt from "./prompts/compacted.md";
import type { Session } from "./session";

/** The preambles that one turn was given: with its prompt, and again after a compaction. */
export class TurnPreambles {
  private readonly given: Preamble[] = [];
  // One that is large enough to cause a compaction must not be sent round and round.
  private hasWorkedSince = true;

  constructor(
    private readonly preambles: Preambles,
    private readonly write: (text: string) => void,
  ) {}

  give(preamble: Preamble): void {
    this.given.push(preamble);
  }

  noteWork(): void {
    this.hasWorkedSince = true;
  }

  /** Whatever is not taken now stays owed to the next message. */
  async afterCompaction(session: Session, interject: Interject | undefined): Promise<void> {
    this.preambles.noteLoss(session, "compaction");
    if (!interject || !this.hasWorkedSince) return;
    this.hasWorkedSince = false;
    const preamble = await this.preambles.preambleFor(session, { isMidTurn: true });
    const text = preamble.text && fill(compactedPrompt, { preamble: preamble.text });
    if (!text || !(await interject(text))) return;
    this.give(preamble);
    this.write(text);
  }

  accept(): void {
    for (const preamble of this.given) preamble.accept();
  }
}

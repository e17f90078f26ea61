import type { ContextLoss, Preamble } from "../sessions/preamble";
import type { Session } from "../sessions/session";
import type { Notes } from "./notes";

/** `briefed` is in the conversation's system prompt, and `seen` is the latest that it was given. */
type Known = { offered?: string; briefed?: string; seen?: string };

/** Gives a running agent its `NOTES.md` again, with its next message, when the file has changed. */
export class NotesChanges {
  private readonly known = new Map<string, Known>();

  constructor(private readonly notes: Notes) {}

  async briefingPart({ id, agent }: Session): Promise<string> {
    if (!agent) return "";
    const offered = await this.notes.briefingPart({ id: agent });
    this.known.set(id, { ...this.known.get(id), offered });
    return offered;
  }

  /** A resumed conversation keeps its first system prompt, and that alone outlasts a compaction. */
  noteLoss({ id }: Session, loss: ContextLoss): void {
    const known = this.known.get(id) ?? {};
    if (loss === "new") this.known.set(id, { briefed: known.offered, seen: known.offered });
    if (loss === "compaction") this.known.set(id, { briefed: known.briefed, seen: known.briefed });
  }

  async preambleFor({ id, agent }: Session): Promise<Preamble> {
    const now = agent ? await this.notes.briefingPart({ id: agent }) : "";
    const known = this.known.get(id) ?? {};
    const { seen = "" } = known;
    const accept = () => {
      known.seen = now;
    };
    if (now === seen) return { text: "", accept };
    if (!now) return { text: "Your NOTES.md is now empty. Go by none of what it said.", accept };
    if (seen && now.startsWith(`${seen}\n`))
      return { text: `This was added to your NOTES.md:\n\n${now.slice(seen.length).trim()}`, accept };
    return { text: `Your NOTES.md is now as follows, in place of any earlier version.\n\n${now}`, accept };
  }
}

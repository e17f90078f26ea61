import type * as acp from "@agentclientprotocol/sdk";

// Counts wobble as a backend drops old reasoning or a tool's output. A summary takes away far more.
const KEPT_AT_MOST = 0.7;
const LOST_AT_LEAST = 500;

/** Notices a compaction that the backend does not announce, from its context shrinking. */
export class ContextWatch {
  private largest = 0;
  private hasShrunk = false;

  note(update: acp.SessionUpdate): void {
    if (update.sessionUpdate === "compaction_update" && update.status === "completed") {
      this.largest = 0;
      this.hasShrunk = false;
    } else if (update.sessionUpdate === "usage_update" && this.noteSize(update.used)) this.hasShrunk = true;
  }

  /** Whether this size shows one. */
  noteSize(used: number): boolean {
    const isSmaller = used > 0 && used <= this.largest * KEPT_AT_MOST && this.largest - used >= LOST_AT_LEAST;
    this.largest = isSmaller ? used : Math.max(this.largest, used);
    return isSmaller;
  }

  /** Asked as a turn ends, since an announcement may follow the smaller size. */
  takeUnannounced(): boolean {
    const { hasShrunk } = this;
    this.hasShrunk = false;
    return hasShrunk;
  }
}

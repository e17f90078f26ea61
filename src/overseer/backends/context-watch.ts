// Counts wobble as a backend drops old reasoning or a tool's output. A summary takes away far more.
const KEPT_AT_MOST = 0.7;
const LOST_AT_LEAST = 500;

/** Notices a compaction that the backend does not announce, from its context shrinking. */
export class ContextWatch {
  private largest = 0;

  /** Whether this size shows one. */
  hasShrunk(used: number): boolean {
    if (used <= 0) return false;
    const hasShrunk = used <= this.largest * KEPT_AT_MOST && this.largest - used >= LOST_AT_LEAST;
    this.largest = hasShrunk ? used : Math.max(this.largest, used);
    return hasShrunk;
  }

  /** One that was announced is not counted again. */
  reset(): void {
    this.largest = 0;
  }
}

/** Bounds on what a caller controls. Lengths are in characters. */
export const LIMITS = {
  title: 300,
  name: 200,
  option: 200,
  options: 9,
  questionsPerCard: 10,
  filesPerMessage: 10,
  text: 20_000,
  /** Captured text is scrubbed whole and cut to `text` afterwards, since half a secret is not recognised. */
  capturedText: 200_000,
  /** Of a task's problems, this many are named. The rest are only counted. */
  namedProblems: 5,
  path: 4096,
  /** Of the files that one tool call edits, this many are attributed to it. */
  editedFiles: 200,
  page: 500,
  /** In the outline of the inbox, and in one action on several cards. */
  cardsAtOnce: 20_000,
  /** Of one window. */
  terminals: 1000,
  requestBytes: 2 * 1024 * 1024,
  openCardsPerSource: 100,
} as const;

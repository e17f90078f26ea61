const KIB = 1024;
const MIB = 1024 * KIB;

/** Bounds on what a caller controls. Lengths are in characters. `npm run docs` lists them in docs/limits.md. */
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
  /** Of a map, such as a command's variables. */
  entries: 100,
  /** In milliseconds since 1970. It is the last that a `Date` can hold. */
  latestTime: 8.64e15,

  contractDepth: 32,

  requestBytes: 2 * MIB,
  /** Schemas read a value by recursion, and would run out of stack. */
  requestDepth: 32,
  /** A schema reads every item of a list before it says that there are too many. */
  requestValues: 50_000,
  headerBytes: 16 * KIB,
  headerSeconds: 20,
  requestSeconds: 120,
  connections: 2000,
  idleConnectionSeconds: 60,
  eventStreams: 100,
  unreadEventBytes: MIB,
  hookPayloadBytes: 32 * MIB,
  spooledReports: 500,
  /** Of those that wait in memory for room on the disk. */
  keptReportBytes: 8 * MIB,
  mcpLineBytes: 10 * MIB,
  /** A prompt may hold images. */
  acpLineBytes: 32 * MIB,
  acpSessions: 50,

  /** Those that begin together share a sync and a pass of the keeper. */
  callsATurn: 5,
  callsAtOnce: 128,
  personsCallsAtOnce: 512,
  callsAMinute: 3000,
  bytesAMinute: 32 * MIB,
  /** Of one agent's calls that run git or the project's commands. */
  slowCallsAtOnce: 4,
  rememberedAnswerBytes: 2 * MIB,

  openCardsPerSource: 100,
  personsOpenAlerts: 20_000,
  /** With one name, in one project. */
  likeClientSessions: 200,
  clientSessions: 2000,
  /** Live ones, of a CLI that serves several. */
  conversationsPerProcess: 200,
  /** For one session, from the person or from a crew's tasks. */
  waitingMessages: 1000,
  /** Open and closed together. */
  crewTasks: 1000,
} as const;

import type { Quirks, QuirksContext } from "./quirks";

/** How to start one ACP agent, and where it differs from the others. */
export interface Backend {
  label: string;
  command: string;
  args: string[];
  env: Record<string, string>;
  /** The npm package that holds the command, with its version. Only a backend that has one can be installed. */
  pinnedPackage?: string | undefined;
  installAdvice: string;
  /** The command in that advice, for an editor to offer. */
  installCommand?: string | undefined;
  signInAdvice: string;
  /** With these, its program signs the person in. */
  signInArgs?: string[] | undefined;
  /** Called once for each process, before it starts. */
  quirks?(context: QuirksContext): Quirks | Promise<Quirks>;
}

/** Pinned, because an unpinned install on Node 20 silently takes a far older adapter. */
export function installedFrom(pinnedPackage: string) {
  const installCommand = `npm install -g ${pinnedPackage}`;
  return { pinnedPackage, installCommand, installAdvice: `Install it with: ${installCommand}` };
}

/** The name under which every backend sees our MCP server. */
export const MCP_SERVER_NAME = "overseer";

export interface Model {
  id: string;
  name: string;
}

export interface SessionRequest {
  cwd: string;
  /** A second folder that it must be able to reach. */
  ownFolder?: string | undefined;
  briefing: string;
  model: string | null;
  /** It may read, and call our tools. A request to edit or to run something is refused without asking the person. */
  readOnly: boolean;
  /** The backend's id of the conversation to carry on, if there is one. */
  resume: string | null;
  /** The sum of the costs that were reported for that conversation. */
  costSoFarUsd: number;
  /** Null for a session that gets no prompt. */
  mcp: McpAccess | null;
  /** The names of the other MCP servers that it reaches through us. */
  servers?: string[] | undefined;
  /** The tools that it is served, for a backend that cannot be told not to ask about them. */
  listOwnTools?: (() => Promise<{ name: string; inputSchema: Record<string, unknown> }[]>) | undefined;
}

/** How a session reaches our tools, over HTTP or through a command. */
export interface McpAccess {
  url: string;
  credential: string;
  command: string;
  args: string[];
  env: Record<string, string>;
}

export interface OpenedSession {
  id: string;
  resumed: boolean;
  /** False when the backend takes no system prompt, so the briefing has to open the first turn. */
  briefed: boolean;
  /** Empty when it offers no choice. */
  models: Model[];
  /** The id of the model in use, if it says. */
  model: string | null;
}

export interface PermissionRequest {
  title: string;
  input: unknown;
  options: string[];
  /** ACP's kind of tool, such as `edit` or `execute`. */
  kind?: string | undefined;
  /** The files that it names, and the folder that a command would run in. */
  paths?: string[];
  command?: string | undefined;
  /** `before` is null for a new file. */
  edits?: { path: string; before: string | null; after: string }[];
  /** The index of the option that allows it this once, if there is one. */
  allowOnce?: number | undefined;
}

/** One turn's own amounts. The three counts do not overlap. */
export interface TurnUsage {
  /** Input that was not read from a cache. */
  inputTokens: number;
  outputTokens: number;
  cachedTokens: number;
  /** Null when the backend does not say. */
  costUsd: number | null;
}

/** Adds a message to the running turn. False when it was not taken. */
export type Interject = (text: string) => Promise<boolean>;

export interface TurnListener {
  onText(text: string): void;
  onToolCall(title: string): void;
  /** Once for each `onToolCall`, unless the turn ends first. */
  onToolCallEnd(): void;
  /** A tool call has written, moved or deleted these files. */
  onEdit?(paths: string[]): void;
  /** Any other sign that it is working on the prompt. */
  onActivity(): void;
  /** Resolves to the index of the chosen option, or to undefined for none. */
  onPermission(request: PermissionRequest): Promise<number | undefined>;
  /** The backend has replaced the conversation so far with a summary. `interject` comes if it takes text in mid-turn. */
  onCompaction(interject?: Interject): void;
  /** The least that the turn has used so far, whenever the backend gives a sign of it. */
  onUsageSoFar?(usage: TurnUsage): void;
  /** Once for each turn, before it settles, however it ends. */
  onUsage(usage: TurnUsage): void;
}

export interface TurnResult {
  cancelled: boolean;
  /** The backend's word for why the turn ended, such as `end_turn` or `refusal`. */
  stopReason: string;
}

/** `missing` and `sign-in` need the person. `limit` is a spent quota. `provider` and `other` may pass by themselves. */
export type FailureKind = "missing" | "sign-in" | "provider" | "limit" | "other";

export class BackendFailure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    /** The end of what its process wrote to stderr, not yet scrubbed. */
    readonly lastWords = "",
    /** When a usage limit ends, in milliseconds since 1970, if the backend says. */
    readonly resetAt?: number | undefined,
  ) {
    super(message);
  }
}

import type * as acp from "@agentclientprotocol/sdk";
import type { Clock } from "../base/clock";
import type { FailureKind, SessionRequest, TurnUsage } from "./backend";

export interface QuirksContext {
  request: SessionRequest;
  env: NodeJS.ProcessEnv;
  clock: Clock;
  /** Where the files that it is started with go. It is private, and outside every repository. */
  filesFolder: string;
}

export type Tokens = Omit<TurnUsage, "costUsd">;

export interface Diagnosis {
  kind: FailureKind;
  /** The backend's own account, when the error holds none. */
  message?: string | undefined;
  resetAt?: number | undefined;
}

/** How a prompt ended: with an answer, or with an error. */
export interface TurnEnd {
  sessionId: string;
  response?: acp.PromptResponse;
  error?: { code: number; message: string; data?: unknown };
}

/** Whatever is left out is taken from the protocol. */
export interface TurnReview {
  tokens?: Tokens | undefined;
  failure?: Diagnosis | undefined;
  compacted?: boolean;
}

/** Where one process of one CLI departs from plain ACP. */
export interface Quirks {
  args?: string[];
  env?: Record<string, string>;
  /** Contents by path. They are written before it starts. */
  files?: Record<string, string>;
  /** It reads the briefing from one of those files. */
  briefedByFile?: boolean;
  /** `_meta` for our capabilities. */
  clientMeta?: Record<string, unknown>;
  /** `_meta` for a new or resumed session. */
  sessionMeta?: Record<string, unknown>;
  mode?: string;
  /** Where its running cost starts in the resumed conversation, if that may not be where it left off. */
  resumedCostUsd?: number | undefined;
  /** Kinds of permission option that are not offered to the person. */
  hiddenOptions?: acp.PermissionOptionKind[];
  /** It says when it compacts, so a context that shrinks is no sign of that. */
  announcesCompaction?: boolean;
  /** Called once the session is new or resumed. */
  afterOpen?(connection: acp.ClientConnection, sessionId: string): Promise<unknown>;
  /** Sees every notification, in order, before anything else does. */
  onNotification?(method: string, params: unknown): void;
  /** Whether it has said, before any prompt, that it is not signed in. */
  isSignedOut?(): boolean;
  /** For a CLI that cannot be told not to ask about our tools. */
  isOurTool?(request: acp.RequestPermissionRequest): boolean;
  /** What the running turn has used, for a CLI that tells more than the size of its context. */
  tokensSoFar?(): Tokens;
  /** Called once at the end of each turn. */
  review?(end: TurnEnd): TurnReview | Promise<TurnReview>;
}

export function kindOfHttpStatus(status: number): FailureKind {
  if (status === 401) return "sign-in";
  if (status === 402) return "limit";
  return status === 408 || status === 429 || (status >= 500 && status < 600) ? "provider" : "other";
}

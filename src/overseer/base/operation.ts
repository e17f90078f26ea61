import type { z } from "zod";
import { OverseerError } from "./errors";

export type Role = "person" | "overseer" | "agent" | "worker";

export const PERSON: readonly Role[] = ["person"];
export const AGENTS: readonly Role[] = ["overseer", "agent"];
export const WORKER: readonly Role[] = ["worker"];
/** A worker is left out: it may call only what it was given. */
export const EVERYONE: readonly Role[] = ["person", "overseer", "agent"];

export interface Caller {
  role: Role;
  /** How the ledger and cards name this caller. */
  name: string;
  sessionId?: string;
  /** The id of the standing agent whose session this is. */
  agent?: string;
}

/** `changes` adds to the person's files or fleet. `runs` runs commands or starts agents, which may do anything. */
export type ToolEffect = "changes" | "runs";

/** What an approval card shows: a question, and every value that the answer decides. */
export interface Proposal {
  title: string;
  change: Record<string, unknown>;
}

/** One thing that somebody can do. Every surface is a view of the table of these. */
export interface Operation<Input extends z.ZodType = z.ZodType, Output extends z.ZodType = z.ZodType, Ready = unknown> {
  description: string;
  callers: readonly Role[];
  /** Its name as an MCP tool, when it is one. */
  tool?: string;
  /** Left out for a tool that touches only Overseer's own records. An MCP client asks before it calls any other. */
  toolEffect?: ToolEffect;
  /** For a tool that is of use to only some of its callers. It is given the caller's standing agent, if it has one. */
  isListedFor?(agentId: string | undefined): boolean;
  /** Makes it hooks' alone. They share a credential, and this field of the input tells one agent's from another's. */
  hooksBy?: string;
  /** It runs git or the project's commands, so an agent may have only a few such calls under way. */
  isSlow?: boolean;
  input: Input;
  output: Output;
  /** Whatever has to be awaited happens here, and changes nothing in the store. */
  prepare?(input: z.output<Input>, abandoned: AbortSignal, callerOf: () => Caller): Promise<Ready>;
  /** With this, an agent's call only raises an approval card. After a yes it runs once, as the person's. */
  needsApproval?(input: z.output<Input>, ready: Ready): Proposal;
  /** Runs inside one transaction, so a throw changes nothing. */
  handle(input: z.output<Input>, caller: Caller, ready: Ready): z.input<Output>;
}

export function operation<Input extends z.ZodType, Output extends z.ZodType, Ready = undefined>(
  definition: Operation<Input, Output, Ready>,
): Operation<Input, Output, Ready> {
  return definition;
}

export function sessionOf(caller: Caller): string {
  if (caller.sessionId) return caller.sessionId;
  throw new OverseerError("refused", "This needs a session to answer to. Call it as an MCP tool.");
}

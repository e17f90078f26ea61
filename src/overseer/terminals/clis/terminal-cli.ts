import type { RawTerminalEvent, WaitOutcome } from "../events";

/** How one agent CLI speaks through its hooks, and how it can be answered. */
export interface TerminalCli {
  label: string;
  /** Undefined for a payload that changes nothing. Throws for one that is not this CLI's. */
  read(payload: unknown): Reading | undefined;
  /** What to print for a payload that needs neither the host nor the person. */
  settleAtOnce?(payload: unknown): string | undefined;
  /** The waits that can be answered from the inbox. */
  takesAnswersTo: ("turn" | "approval" | "questions")[];
  /** Set when the person's answer has to be typed. Otherwise a hook submits it as a prompt. */
  keys?: { toSubmit(text: string): string; afterSubmit: string };
  /** Its screen is busy for as long as a hook waits, so one waits only while the person is away from its terminal. */
  isHeldByHook?: boolean;
  /** It says when a dialog is answered, so an answer has not arrived until it does. */
  confirmsDialogs?: boolean;
  /** Reads the lines that a turn has added to the transcript, for the endings that fire no hook. */
  endingIn?(lines: unknown[]): Pick<Reading, "event" | "model"> | undefined;
}

/** What one run of a hook has to report and to do. */
export interface Reading {
  event: RawTerminalEvent;
  folder: string;
  model?: string | undefined;
  statusFolder?: string;
  /** When it happened, if the CLI says. */
  at?: number | undefined;
  /** Set by a CLI that may run many conversations in one process. */
  conversation?: string;
  /** The transcript of the turn that starts. */
  transcript?: string | undefined;
  /** What it means when the CLI ends the hook. */
  ifEnded?: RawTerminalEvent | undefined;
  /** Printed once the event is reported, for a caller that keeps its events in order. */
  receipt?: string;
  /** What to print for the model to be given this text, if this hook can do that. */
  asContext?: ((text: string) => string) | undefined;
  /** Takes the answer in, if the event opened a wait. */
  carry?: ((outcome: WaitOutcome, agentPid: number) => HookResult | Promise<HookResult>) | undefined;
}

export interface HookResult {
  stdout?: string;
  stderr?: string;
  exitCode: number;
}

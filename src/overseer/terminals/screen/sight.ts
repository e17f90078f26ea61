import type { FailureState } from "../failure-card";
import type { Frame } from "./frame";

/** How an agent's last turn ended: with what it said, or with an error. Both are empty after an interruption. */
export interface Ending {
  said: string;
  error: string;
}

/** Something on screen that holds the program up until it is answered there. */
export interface Dialog {
  kind: "dialog";
  state: "asking" | "needs-permission" | FailureState;
  text: string;
}

/** What a screen shows. A `menu` is one that the person opened. No text in it has been scrubbed. */
export type Sight =
  | ({ kind: "working"; isToolRunning: boolean; model?: string | undefined } & Ending)
  | ({ kind: "ready"; draft: string; history: string; model?: string | undefined } & Ending)
  | Dialog
  | { kind: "menu" }
  | { kind: "unknown" };

/** A screen that has an input box, in its parts. */
export interface Parts {
  history: string[];
  draft: string;
  /** The hints and the status line around the box. */
  footer: string[];
}

/** How one CLI draws itself. */
export interface Layout {
  /** Removes what is drawn beside or over the conversation. */
  tidy?(rows: string[]): string[];
  /** Undefined when there is no input box. */
  split(frame: Frame): Parts | undefined;
  isWorking(parts: Parts, title: string): boolean;
  /** Finds in the footer the error that it is waiting out before another try. */
  retried?: RegExp;
  /** Matches the end of the history while a tool call runs. */
  runningTool: RegExp;
  ending(history: string[], width: number): Ending;
  /** Finds the model's id in the footer. A name meant for people is left out, since no backend would know it. */
  model?: RegExp;
  /** Matches a screen that has a menu, where no hint about Enter or Esc shows it. */
  menu?: RegExp;
  /** Matches a screen that has an input box, but no account. */
  signedOut?: RegExp;
}

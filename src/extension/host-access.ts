import type * as vscode from "vscode";
import type { InputOf, OperationName, OutputOf } from "../overseer/api/operations";
import type { LinkStatus } from "./link-status";

/** Every topic at once, as after joining a new host. */
export const EVERYTHING = "*";

/** What the editor's surfaces see of the host. */
export interface HostAccess {
  call<Name extends OperationName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>>;
  readonly status: LinkStatus;
  readonly onStatus: vscode.Event<LinkStatus>;
  /** The topics that changed: `cards`, `sessions`, `agents`, `ledger`, `messages`, `transcripts` and so on. */
  readonly onChange: vscode.Event<ReadonlySet<string>>;
}

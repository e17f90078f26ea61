import { OverseerError } from "../base/errors";
import type { Session } from "../sessions/session";
import type { Owner } from "./owner";

/** What a session may do with which memories. */
export interface Access {
  own: Owner;
  /** A lead adds and changes, a member adds, and a reader only reads. */
  part: "lead" | "member" | "reader";
  /** Given to it with its own. */
  alsoGiven: Owner[];
  /** Those that `recall` also searches. */
  alsoSearched: Owner[];
}

/** The decisions that belong to later layers. */
export interface MemoryAccess {
  /** Undefined when it has no memory, or that is switched off. */
  of(session: Session): Access | undefined;
  ofProject(project: string): Access | undefined;
  isOn(owner: Owner): boolean;
  nameOf(owner: Owner): string;
  /** The memory of the agent with this name or id. */
  ofAgent(idOrName: string): Owner;
  /** Where its mirror goes, if it has a folder. */
  folderOf(owner: Owner): string | undefined;
  /** The session that leads it. */
  leadOf(owner: Owner): Session | undefined;
}

export function noMemory(): OverseerError {
  return new OverseerError("refused", "You have no memory here: it is switched off, or you are in no project.");
}

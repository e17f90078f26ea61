import { lstatSync } from "node:fs";
import { join } from "node:path";
import { messageOf, OverseerError } from "../base/errors";
import { captured } from "../base/fields";
import { fill, plainText } from "../base/text";
import { replaceFile } from "../install/files";
import type { Agent } from "./agents";
import { readTextFile } from "./folder/text-file";
import notesPrompt from "./prompts/notes.md";

export const LARGEST_BYTES = 1024 * 1024;
/** Longer notes lose their middle in the briefing. */
export const BRIEFED_LENGTH = 16_000;

type Owner = Pick<Agent, "id">;

/** Each agent's `NOTES.md`: a plain file in its folder, which both it and the person edit. */
export class Notes {
  constructor(private readonly folderOf: (agentId: string) => string) {}

  pathOf({ id }: Owner): string {
    return join(this.folderOf(id), "NOTES.md");
  }

  /** For an editor to open. It is not read, so one that is too large can still be shortened. */
  ensureFile(agent: Owner): string {
    const path = this.pathOf(agent);
    if (!lstatSync(path, { throwIfNoEntry: false })) replaceFile(path, "", 0o600);
    return path;
  }

  /** Empty when there are none. Throws when the file is there and cannot be read. */
  read(agent: Owner): string {
    return plainText(this.saved(agent).text).trim();
  }

  /** Its part of the briefing, with secrets removed. Notes that cannot be read do not stop the agent, which is told. */
  async briefingPart(agent: Owner): Promise<string> {
    let notes: string;
    try {
      notes = this.read(agent);
    } catch (error) {
      notes = `${messageOf(error)} Tell the person.`;
    }
    return notes && fill(notesPrompt, { notes: await captured(notes, BRIEFED_LENGTH) });
  }

  /** Adds a paragraph at the end. Throws, and changes nothing, when it cannot. */
  append(agent: Owner, paragraph: string): void {
    this.edit(agent, (text) => `${text.trimEnd()}\n\n${paragraph.trim()}`);
  }

  /** The file becomes UTF-8, and keeps Windows line endings if it had them. */
  edit(agent: Owner, change: (text: string) => string): void {
    const path = this.pathOf(agent);
    const { text, lineEnd } = this.saved(agent);
    const changed = `${change(text).replace(/^\n+/, "").trimEnd()}\n`.replaceAll("\n", lineEnd);
    if (Buffer.byteLength(changed) > LARGEST_BYTES)
      throw new OverseerError("refused", `${path} would grow past 1 MB. Shorten it first.`);
    replaceFile(path, changed, 0o600);
  }

  private saved(agent: Owner): { text: string; lineEnd: string } {
    const path = this.pathOf(agent);
    try {
      return readTextFile(path) ?? { text: "", lineEnd: "\n" };
    } catch (error) {
      throw new OverseerError("refused", `Could not read ${path}: ${messageOf(error)}.`, { cause: error });
    }
  }
}

import { readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { decodeText } from "../base/decode-text";
import { OverseerError } from "../base/errors";
import { captured } from "../base/fields";
import { LIMITS } from "../base/limits";
import { expandHome, partsWithin } from "../base/paths";
import { oneLine } from "../base/text";

const CHOICE = /^\s*(?:[-*]\s+)?\**(backend|model)\**\s*[:=]\**\s*(.*?)(?:\s+#.*)?\s*$/i;
const isFence = (line = "") => /^\s*---\s*$/.test(line);

export interface Role {
  backend?: string | undefined;
  model?: string | undefined;
  text: string;
}

/** `backend` and `model` stand at the top, in front matter or bare. Front matter's other keys are for other tools. */
export function parseRole(typed: string): Role {
  const lines = typed.trim().split("\n");
  const end = isFence(lines[0])
    ? lines.findIndex((line, at) => at > 0 && isFence(line)) + 1
    : [...lines, "end"].findIndex((line) => line.trim() && !CHOICE.test(line));
  if (isFence(lines[0]) && end === 0)
    throw new OverseerError("invalid", "roleFile: the --- of line 1 is never closed.");
  const choices = lines.slice(0, end).map((line) => CHOICE.exec(line) ?? []);
  const chosen = (key: string) => {
    const value = choices.find(([, name]) => name?.toLowerCase() === key)?.[2]?.replace(/^["'`“‘]|["'`”’]$/g, "");
    return value && value !== "inherit" ? oneLine(value, LIMITS.name) : undefined;
  };
  return { backend: chosen("backend"), model: chosen("model"), text: lines.slice(end).join("\n").trim() };
}

/** Only from these folders, since we read it outside the agent's sandbox. */
export async function readRole(named: string, folders: string[]): Promise<Role> {
  for (const folder of folders) {
    const file = resolve(folder, expandHome(named));
    const entry = partsWithin(folder, file) && (await stat(file).catch(() => undefined));
    if (!entry?.isFile()) continue;
    const text = entry.size <= 4 * LIMITS.text ? decodeText(await readFile(file)) : undefined;
    if (text !== undefined && text.length <= LIMITS.text) return parseRole(await captured(text));
    throw new OverseerError("invalid", `roleFile: ${file} must be text of at most ${LIMITS.text} characters.`);
  }
  throw new OverseerError(
    "not-found",
    `roleFile: there is no file "${oneLine(named, 200)}" in ${folders.join(" or ")}.`,
  );
}

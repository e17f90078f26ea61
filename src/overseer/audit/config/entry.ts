import type { Version } from "../rule";

/** One value of a settings file or manifest, whatever its format. Each item of a list is an entry with the same path. */
export interface Entry {
  path: string[];
  value: string;
}

const LABELS = ["name", "id", "module", "files", "repo", "uses", "label"];
const MAX_DEPTH = 24;

export function flatten(value: unknown, path: string[] = []): Entry[] {
  if (path.length > MAX_DEPTH) return [];
  if (Array.isArray(value)) {
    return value.flatMap((item, index) => flatten(item, isTable(item) ? [...path, labelOf(item, index)] : path));
  }
  if (!isTable(value)) return [{ path, value: String(value ?? "") }];
  const pairs = Object.entries(value);
  return pairs.length === 0 ? [{ path, value: "" }] : pairs.flatMap(([key, item]) => flatten(item, [...path, key]));
}

function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !(value instanceof Date);
}

function labelOf(table: Record<string, unknown>, index: number): string {
  const label = LABELS.map((key) => [table[key]].flat()[0]).find((value) => typeof value === "string");
  return label ?? `#${index}`;
}

/** Tools spell one key in many ways: `fail_under`, `fail-under`, `failUnder`. */
export const spelled = (key: string) => key.toLowerCase().replace(/[-_ ]/g, "");
export const keyOf = (entry: Entry) => spelled(entry.path.at(-1) ?? "");
export const placeOf = (entry: Entry) => entry.path.map(spelled).join(".");
export const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);
export const unquoted = (text: string) => text.trim().replace(/^(["'`]+)(.*?)\1$/s, "$2");

/** The line that the words lead to, each looked for after the one before. Those that are not there are passed over. */
export function lineOf({ text }: Version, words: string[]): number {
  let [found, from] = [0, 0];
  for (const word of words) {
    const sought = word.split("\n", 1)[0] ?? "";
    const at = sought === "" ? -1 : text.indexOf(sought, from);
    if (at >= 0) [found, from] = [at, at + sought.length];
  }
  return text.slice(0, found).split("\n").length;
}

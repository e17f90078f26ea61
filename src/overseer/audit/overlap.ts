import { type Contract, isPathBan } from "./contract";
import { globMatcher, patternOf, type Token, tidy } from "./globs";

// Past this, two globs are taken to overlap.
const MOST_STATES = 2000;

export interface Overlap {
  globs: [string, string];
  /** A path that both contracts allow. Undefined when the globs are too tangled to find one. */
  path: string | undefined;
}

/** Whether one file, existing or not, could be changed under both. A contract with no `allowedFiles` claims none. */
export function overlapOf(one: Contract, other: Contract): Overlap | undefined {
  const banned = [one, other].flatMap(({ forbiddenFiles = [], forbidden = [] }) => [
    ...forbiddenFiles,
    ...forbidden.filter(isPathBan),
  ]);
  for (const first of one.allowedFiles ?? [])
    for (const second of other.allowedFiles ?? []) {
      const found = sharedPath(first, second, banned);
      if (found) return { globs: [first, second], ...found };
    }
  return undefined;
}

/** Reads all the globs side by side, a character at a time, so the shortest shared path is found first. */
function sharedPath(first: string, second: string, banned: string[]): Pick<Overlap, "path"> | undefined {
  const [inFirst, inSecond, isBanned] = [globMatcher([first]), globMatcher([second]), globMatcher(banned)];
  const named = [first, second].map(tidy).filter((glob) => !/[*?]|\/$/.test(glob));
  const listed = named.find((path) => inFirst(path) && inSecond(path) && !isBanned(path));
  if (listed !== undefined) return { path: listed };

  const globs = [first, second, ...banned];
  const patterns = globs.map(patternOf);
  const alphabet = [...new Set(["x", ...globs.map(tidy).join(""), "/", "\ufffd"])];
  const queue = [{ path: "", places: patterns.map((tokens) => onwards(tokens, [0], true)) }];
  const seen = new Set<string>();
  for (const { path, places } of queue) {
    const [isFirst, isSecond, ...bans] = places.map((at, index) => at.includes(patterns[index]?.length ?? 0));
    if (isFirst && isSecond && !bans.includes(true) && /[^/]$/.test(path)) return { path };
    if (seen.size > MOST_STATES) return { path: undefined };
    for (const character of alphabet) {
      if (character === "/" && !/[^/]$/.test(path)) continue;
      const next = patterns.map((tokens, index) => after(tokens, places[index] ?? [], character));
      const key = JSON.stringify([next, character === "/"]);
      if (!next[0]?.length || !next[1]?.length || seen.has(key)) continue;
      seen.add(key);
      queue.push({ path: path + character, places: next });
    }
  }
  return undefined;
}

function after(tokens: Token[], places: number[], character: string): number[] {
  const reached = places.flatMap((at) => {
    const token = tokens[at];
    if (typeof token === "string") return at;
    return token?.(character) ? at + 1 : [];
  });
  return onwards(tokens, reached, character === "/");
}

/** With the places that a wildcard lets it skip to. */
function onwards(tokens: Token[], places: number[], isAtFolderStart: boolean): number[] {
  const all = new Set(places);
  for (const at of all) if (tokens[at] === "*" || (tokens[at] === "**/" && isAtFolderStart)) all.add(at + 1);
  return [...all].sort((a, b) => a - b);
}

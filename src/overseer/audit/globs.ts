export type Token = "*" | "**/" | ((character: string) => boolean);

/**
 * Tests whole paths from the root as Python's fnmatch does: `*` crosses folders, and `[[]` is a bracket.
 * Beyond that, `**` before a slash may stand for no folder, and a glob that ends in a slash covers its folder.
 */
export function globMatcher(globs: readonly string[]): (path: string) => boolean {
  const isNamed = nameMatcher(globs);
  const patterns = globs.filter((glob) => /[*?[]|\/$/.test(tidy(glob).replace(ESCAPED, ""))).map(patternOf);
  return (path) => isNamed(path) || patterns.some((tokens) => matches(tokens, [...path.normalize()]));
}

/** Tests whether a path is listed itself, and not merely covered by a wildcard. */
export function nameMatcher(globs: readonly string[]): (path: string) => boolean {
  const spellings = globs.flatMap((glob) => [glob.normalize(), tidy(glob)]);
  const names = new Set(spellings.flatMap((glob) => [glob, glob.replace(ESCAPED, "$1")]));
  return (path) => names.has(path.normalize());
}

export const patternOf = (glob: string) => tokensOf(tidy(glob).replace(/\/$/, "/*"));

const ESCAPED = /\[([*?[\]])\]/g;

export function tidy(glob: string): string {
  const path = glob.normalize().replaceAll("\\", "/");
  return /^\.\/?$/.test(path) ? "*" : path.replace(/^(\.?\/)+/, "");
}

function tokensOf(glob: string): Token[] {
  return [...glob.matchAll(/(?<=^|\/)(\*\*\/)|(\*+)|\[(!?)(.[^\]]*)\]|./gsu)].map(([text, folders, star, not, set]) => {
    if (folders) return "**/";
    if (star) return "*";
    if (set === undefined) return (character) => text === "?" || character === text;
    const ranges = [...set.matchAll(/(.)(?:-(.))?/gsu)];
    return (character) => ranges.some(([, from = "", to = from]) => from <= character && character <= to) === !not;
  });
}

/** Follows every way through at once, since a regular expression can take years over `*a*a*a*a*b`. */
function matches(tokens: Token[], path: string[]): boolean {
  let reached = [0];
  for (const token of tokens) {
    const [first] = reached;
    if (first === undefined) return false;
    if (typeof token === "function") {
      reached = reached.filter((at) => at < path.length && token(path[at] ?? "")).map((at) => at + 1);
    } else {
      const onwards = Array.from({ length: path.length - first + 1 }, (_, step) => first + step);
      reached = token === "*" ? onwards : onwards.filter((at) => at === first || path[at - 1] === "/");
    }
  }
  return reached.at(-1) === path.length;
}

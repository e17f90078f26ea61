import type { Language } from "../rule";

const DOUBLE = String.raw`"""[^]*?"""|"(?:\\[^]|[^"\\])*"`;
const SINGLE = String.raw`'''[^]*?'''|'(?:\\.|[^'\\\n])*'`;
const SLASHES = String.raw`//.*|/\*[^]*?\*/`;
/** Outside strings and comments, whatever is past ASCII is part of a name. `\p{L}` takes milliseconds to compile. */
const REST = String.raw`\d[\w.]*|[\w$\xaa-\uffff]+|[^\s;]`;

const USUAL = new RegExp(`(${SLASHES})|${DOUBLE}|${SINGLE}|\`[^\`]*\`|${REST}`, "g");
const PATTERNS: Partial<Record<Language, RegExp>> = {
  python: new RegExp(`(#.*)|${DOUBLE}|${SINGLE}|${REST}`, "g"),
  // A lone quote begins a lifetime.
  rust: new RegExp(String.raw`(${SLASHES})|${DOUBLE}|'(?:\\.|[^'\\]|[\ud800-\udbff].)'|${REST}`, "g"),
};

/** Leaves out what a formatter changes: spacing, comments, semicolons, trailing commas and the style of quotes. */
export function tokensOf(text: string, language: Language): string[] {
  const tokens: string[] = [];
  for (const [token, comment] of text.matchAll(PATTERNS[language] ?? USUAL)) {
    if (comment) continue;
    if (tokens.at(-1) === "," && ")]}".includes(token)) tokens.pop();
    const isQuoted = token.length > 1 && "\"'`".includes(token.charAt(0));
    tokens.push(isQuoted ? `"${token.slice(1, -1).replace(/\\(["'])/g, "$1")}"` : token);
  }
  return tokens;
}

export function isWord(token: string): boolean {
  return /^[A-Za-z_$\xaa-\uffff]/.test(token);
}

export function isValue(token: string): boolean {
  return /^(\d|".*")/s.test(token);
}

/** The same for two pieces of code that differ only in their names. */
export function shapeOf(tokens: readonly string[]): string {
  return tokens.map((token) => (isWord(token) ? "_" : token)).join("");
}

/** `removeTempFile` and `REMOVE_TEMP_FILE` both give "remove temp file". */
export function spaced(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/[^A-Za-z\d\xaa-\uffff]+/g, " ")
    .toLowerCase()
    .trim();
}

/** A pattern for any one of these whole words or phrases, which are separated by commas. For use with `spaced`. */
export function anyOf(words: string): RegExp {
  return new RegExp(`\\b(?:${words.trim().split(/,\s*/).join("|")})\\b`);
}

/** The share of `tokens` that `others` holds too. */
export function shareIn(tokens: readonly string[], others: ReadonlySet<string>): number {
  const distinct = [...new Set(tokens)];
  return distinct.length === 0 ? 0 : distinct.filter((token) => others.has(token)).length / distinct.length;
}

import type { Language } from "../rule";

const DOUBLE = String.raw`"""[^]*?"""|"(?:\\[^]|[^"\\])*"`;
const SINGLE = String.raw`'''[^]*?'''|'(?:\\.|[^'\\\n])*'`;
const SLASHES = String.raw`//.*|/\*[^]*?\*/`;
const REST = String.raw`\d[\w.]*|[\p{L}_$][\p{L}\p{N}_$]*|[^\s;]`;

const USUAL = new RegExp(`(${SLASHES})|${DOUBLE}|${SINGLE}|\`[^\`]*\`|${REST}`, "gu");
const PATTERNS: Partial<Record<Language, RegExp>> = {
  python: new RegExp(`(#.*)|${DOUBLE}|${SINGLE}|${REST}`, "gu"),
  // A lone quote begins a lifetime.
  rust: new RegExp(String.raw`(${SLASHES})|${DOUBLE}|'(?:\\.|[^'\\])'|${REST}`, "gu"),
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
  return /^[\p{L}_$]/u.test(token);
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
    .replace(/[^\p{L}\p{N}]+/gu, " ")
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

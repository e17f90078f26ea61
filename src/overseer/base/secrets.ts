export const SECRET_MARK = "[secret removed]";

// Shapes that secretlint's preset leaves alone. Where there is a group, only that part is the secret.
// None takes in a shell's punctuation, so that the mark cannot stand for a command on an approval card.
const SHAPES = [
  /\bovsr_[0-9a-f]{48}\b/dg,
  /(?<![\w-])sk-[\w-]{24,}/dg,
  /\b(?:AKIA|ASIA)[0-9A-Z]{16}\b/dg,
  /\b(?:gh[pousr]_\w{30,}|glpat-[\w-]{20,}|hf_[A-Za-z0-9]{30,}|xox[abprs]-[\w-]{20,})/dg,
  /\bAIza[\w-]{35}/dg,
  /\b[sr]k_(?:live|test)_\w{16,}/dg,
  /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/dg,
  /\bauthorization["']?:\s{0,4}["']?(?:bearer|basic|token) ([\w.~+/=-]{12,})/dgi,
  /:\/\/[\w.%-]{0,100}:([\w.~+=%!*^-]{1,200})@/dg,
  /\b_authToken=([\w+/=.-]{8,})/dg,
  // The preset needs a key's last line too, and output is often cut short.
  /PRIVATE KEY(?: BLOCK)?-----\s{1,20}([\w+/=]{40,}(?:\s{1,20}[\w+/=]{40,}){0,200}(?:\s{1,20}[\w+/=]+(?=\s{1,20}-----END))?)/dg,
  // A value with a digit in it: `token = nextToken` is code.
  /(?:secret|token|passw(?:or)?d|(?:api|access|private|secret)[_-]?key)\\?["']?\s{0,4}[=:]\s{0,4}\\?["']?((?=[\w+/=~.!@#%^*-]{0,99}\d)[\w+/=~.!@#%^*-]{8,})/dgi,
  /--(?:secret|token|password|api-key) ["']?((?=[\w+/=~.!@#%^*-]{0,99}\d)[\w+/=~.!@#%^*-]{8,})/dgi,
];

// A colour code or a written-out line break ends in a letter, which would hide where the secret after it begins.
const SEPARATORS = /\[[\d;]{0,30}m|\\[nrt]/g;

// Every secret that the preset knows holds a long run without spaces. Most prose has none, and need not load it.
const LONG_RUN = /\S{16}/;

// Secretlint compares each finding with every other, so it gets a window at a time. Any token fits in the overlap.
const WINDOW = 4000;
const WINDOW_OVERLAP = 1400;

type Range = readonly [start: number, end: number];

/** Removes credentials from captured text, before it is stored or shown to a model. */
export async function scrubSecrets(text: string): Promise<string> {
  const spaced = text.replace(SEPARATORS, (separator) => " ".repeat(separator.length));
  const ranges = [...shapeRanges(spaced), ...(LONG_RUN.test(spaced) ? await presetRanges(spaced) : [])].sort(
    (a, b) => a[0] - b[0],
  );
  let scrubbed = "";
  let position = 0;
  for (const [start, end] of ranges) {
    if (start >= position) scrubbed += text.slice(position, start) + SECRET_MARK;
    position = Math.max(position, end);
  }
  return scrubbed + text.slice(position);
}

/** Where a text holds credentials. Only a thorough search loads secretlint, which is slow. */
export async function secretsIn(text: string, { isThorough }: { isThorough: boolean }): Promise<Range[]> {
  return [...shapeRanges(text), ...(isThorough ? await presetRanges(text) : [])];
}

function shapeRanges(text: string): Range[] {
  // `matchAll` copies its pattern, and most texts match none.
  return SHAPES.filter((shape) => text.search(shape) >= 0).flatMap((shape) =>
    [...text.matchAll(shape)].flatMap((match) => match.indices?.filter((range) => range !== undefined).slice(-1) ?? []),
  );
}

async function presetRanges(text: string): Promise<Range[]> {
  const ranges: Range[] = [];
  // Some rules give the secret's length from where its label starts, which would leave its end showing.
  const endOfWord = (from: number) => from + (/^[\w+/=-]*/.exec(text.slice(from, from + 100))?.[0].length ?? 0);
  for (let offset = 0; offset === 0 || offset + WINDOW_OVERLAP < text.length; offset += WINDOW - WINDOW_OVERLAP) {
    for (const [start, end] of await findings(text.slice(offset, offset + WINDOW))) {
      ranges.push([offset + start, endOfWord(offset + end)]);
    }
  }
  return ranges;
}

async function findings(content: string): Promise<Range[]> {
  if (!LONG_RUN.test(content)) return [];
  const [{ lintSource }, { rules }] = await Promise.all([
    import("@secretlint/core"),
    import("@secretlint/secretlint-rule-preset-recommend"),
  ]);
  // The preset's filter, which calls itself a scanner, would let a comment in the text switch the scrubbing off.
  const scanners = rules.filter((rule) => !rule.meta.id.includes("filter"));
  const { messages } = await lintSource({
    source: { content, filePath: "captured.txt", contentType: "text" },
    options: {
      noPhysicFilePath: true,
      config: { rules: scanners.map((rule) => ({ id: rule.meta.id, rule })) },
    },
  });
  return messages.map((message) => message.range);
}

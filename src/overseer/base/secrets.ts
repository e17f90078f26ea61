const MARK = "[secret removed]";

// Shapes that secretlint's preset leaves alone. Where there is a group, only that part is the secret.
const SHAPES = [
  /\bovsr_[0-9a-f]{48}\b/dg,
  /\bsk-[\w-]{24,}/dg,
  /\b(?:AKIA|ASIA)[0-9A-Z]{16}\b/dg,
  /\bAIza[\w-]{35}/dg,
  /\b[sr]k_(?:live|test)_\w{16,}/dg,
  /\beyJ[\w-]{8,2000}\.eyJ[\w-]{8,4000}\.[\w-]{8,}/dg,
  /\bauthorization["']?:\s{0,4}["']?(?:bearer|basic|token) ([\w.~+/=-]{12,})/dgi,
  // A value with a digit in it: `token = nextToken` is code.
  /(?:secret|token|passw(?:or)?d|(?:api|access|private)[_-]?key)["']?\s{0,4}[=:]\s{0,4}["']?((?=[\w+/=~-]{0,99}\d)[\w+/=~-]{8,})/dgi,
];

type Range = readonly [start: number, end: number];

/** Removes credentials from captured text, before it is stored or shown to a model. */
export async function scrubSecrets(text: string): Promise<string> {
  const ranges = [...shapeRanges(text), ...(await presetRanges(text))].sort((a, b) => a[0] - b[0]);
  let scrubbed = "";
  let position = 0;
  for (const [start, end] of ranges) {
    if (start >= position) scrubbed += text.slice(position, start) + MARK;
    position = Math.max(position, end);
  }
  return scrubbed + text.slice(position);
}

function shapeRanges(text: string): Range[] {
  return SHAPES.flatMap((shape) =>
    [...text.matchAll(shape)].flatMap((match) => match.indices?.filter((range) => range !== undefined).slice(-1) ?? []),
  );
}

async function presetRanges(content: string): Promise<Range[]> {
  // Every secret that the preset knows holds a long run without spaces. Most prose has none, and need not load it.
  if (!/\S{16}/.test(content)) return [];
  const [{ lintSource }, { rules }] = await Promise.all([
    import("@secretlint/core"),
    import("@secretlint/secretlint-rule-preset-recommend"),
  ]);
  const { messages } = await lintSource({
    source: { content, filePath: "captured.txt", contentType: "text" },
    options: {
      noPhysicFilePath: true,
      // Scanners only: the preset's filter would let a comment in the text switch the scrubbing off.
      config: { rules: rules.flatMap((rule) => (rule.meta.type === "scanner" ? [{ id: rule.meta.id, rule }] : [])) },
    },
  });
  return messages.map((message) => message.range);
}

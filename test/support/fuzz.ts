import fc from "fast-check";

/** `OVERSEER_TEST_FUZZ=N` makes N times as many cases, from the seed N. */
const SCALE = Number(process.env.OVERSEER_TEST_FUZZ ?? 1);

export const runs = (numRuns: number) => ({ seed: SCALE, numRuns: numRuns * SCALE });

/** Any code units, with half surrogates and control characters among them. */
export const wildText = fc.oneof(
  fc.string(),
  fc.string({ unit: "binary" }),
  fc.string({ unit: fc.constantFrom(..."\0\r\n\t\x1b\ud83d \\\"'") }),
);

/** A sample with some stretches cut out, doubled or replaced, so that a parser gets past its first check. */
export function mutated(sample: fc.Arbitrary<string>, inserted: fc.Arbitrary<string>) {
  const edit = fc.record({ at: fc.nat(100_000), length: fc.nat(40), put: fc.option(inserted, { freq: 4 }) });
  return fc.tuple(sample, fc.array(edit, { minLength: 1, maxLength: 5 })).map(([first, edits]) =>
    edits.reduce((text, { at, length, put }) => {
      const from = at % (text.length + 1);
      const doubled = text.slice(from, from + length).repeat(2);
      return text.slice(0, from) + (put ?? doubled) + text.slice(from + (put === null ? length : length % 8));
    }, first),
  );
}

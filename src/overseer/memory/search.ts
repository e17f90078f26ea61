import MiniSearch from "minisearch";
import { stemmer } from "stemmer";

const COMMON = new Set(
  "a an and are as at be by do does for from how i in is it of on or our should that the this to we what which with".split(
    " ",
  ),
);
// It finds the words of languages that put no spaces between them.
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

function tokenize(text: string): string[] {
  const spaced = text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2");
  const words = `${text} ${spaced === text ? "" : spaced}`.split(/[^\p{L}\p{N}\p{M}]+/u);
  return words.flatMap((word) =>
    /^\w*$/.test(word) ? word : [...segmenter.segment(word)].map((each) => each.segment),
  );
}

function processTerm(term: string): string | null {
  const plain = term
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
  return plain && !COMMON.has(plain) ? stemmer(plain) : null;
}

/** Those that match, best first. It allows for endings, accents and small slips. */
export function rank<Entry extends { text: string; weight: number }>(entries: Entry[], query: string): Entry[] {
  const index = new MiniSearch({ fields: ["text"], tokenize, processTerm });
  index.addAll(entries.map(({ text }, id) => ({ id, text })));
  const found = index.search(query, {
    prefix: (term) => term.length >= 3,
    fuzzy: (term) => term.length >= 5 && 0.2,
    boostDocument: (id: number) => entries[id]?.weight ?? 1,
  });
  return found.flatMap(({ id }) => entries[id] ?? []);
}

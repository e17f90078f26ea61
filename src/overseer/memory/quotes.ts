const RELAYED = /^ {0,3}(`{3,}|~{3,})[\s\S]*?(?:^ {0,3}\1|$(?![\s\S]))|^ {0,3}>.*$/gm;
// A line break alone may only wrap a sentence.
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|\d)\.)(?=\s)|(?<=[。！？])|(?=\n[ \t]*(?:\n|[-*+•] |\d+[.)] ))/;
const LIST_ITEM = /^\s*(?:[-*+•]|\d+[.)]) /;
const OPENS_A_RULE = /^(?:(?:no|ok|okay|and|also|please)[, ]+)*(?:from now on|going forward|(?:new )?rule:|remember:)/i;
const LONGEST_STATED_RULE = 500;
const MOST_STATED_RULES = 10;

/** Text as it is compared: case, spacing and the style of quotation marks do not count. */
export function comparable(text: string): string {
  return text.normalize("NFKC").toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s+/g, " ").trim();
}

/** A word or two can be found in any message, so a quote is three words or more, or else the whole message. */
export function isQuotedIn(message: string, quote: string): boolean {
  const [whole, part] = [comparable(message), comparable(quote)];
  const isTelling = part.split(" ").length >= 3 || part.length >= 12 || part.length >= whole.length - 1;
  return part !== "" && isTelling && whole.includes(part);
}

/** Without what the speaker fenced or quoted, which is somebody else's. */
export const withoutRelayed = (message: string) => message.replace(RELAYED, "\0");

/** The person may fence a command inside a rule, so a quote fails only when all of it was pasted. */
export function isSaidIn(message: string, quote: string): boolean {
  const isPasted = () => message.match(RELAYED)?.some((block) => isQuotedIn(block, quote));
  return isQuotedIn(withoutRelayed(message), quote) || (isQuotedIn(message, quote) && !isPasted());
}

/** The whole sentences that hold a quote, with the line that opens their list. "Never" cannot be cut off then. */
export function wholeSentences(message: string, quote: string): string {
  const own = withoutRelayed(message);
  const sentences = (isQuotedIn(own, quote) ? own.replaceAll("\0", "\n\n") : message).split(SENTENCE_END);
  const wanted = comparable(quote);
  const holds = (from: number, to: number) => comparable(sentences.slice(from, to).join("")).includes(wanted);
  const to = firstWhere(sentences.length, (count) => holds(0, count));
  const from = to - firstWhere(to, (count) => holds(to - count, to));
  const found = sentences.slice(from, to).join("").trim();
  const opener = sentences.slice(0, from).findLast((each) => each.trim() && !LIST_ITEM.test(each));
  return opener?.trim().endsWith(":") ? `${opener.trim()} … ${found}` : found;
}

/** The least count, up to `most`, that meets a condition which stays met for larger ones. */
function firstWhere(most: number, isMet: (count: number) => boolean): number {
  let [low, high] = [1, most];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (isMet(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The sentences that open as only a standing rule does, and that say it in full. */
export function rulesStatedIn(message: string): string[] {
  const sentences = withoutRelayed(message)
    .split(SENTENCE_END)
    .map((each) => each.replace(LIST_ITEM, "").trim());
  const isWhole = (each: string) =>
    each.length <= LONGEST_STATED_RULE &&
    !/[:?]$|\0/.test(each) &&
    /\S\s+\S/.test(each.replace(OPENS_A_RULE, "").slice(1));
  return sentences.filter((each) => OPENS_A_RULE.test(each) && isWhole(each)).slice(0, MOST_STATED_RULES);
}

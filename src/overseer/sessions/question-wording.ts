import { LIMITS } from "../base/limits";
import { oneLine } from "../base/text";

export interface WordedQuestion {
  title: string;
  options: string[];
}

const LIST_ITEM = /^\s*(?:[-*•]|\(?(?:\d{1,2}|[a-z])[.)])\s+(.*)$/i;

// Sign-offs that want no answer.
const COURTESY = [
  /\b(?:anything|something) else\b/i,
  /\b(?:let me know|tell me|just ask|feel free)\b.*\b(?:if|should you|whenever)\b/i,
  /^if (?:you|there|anything)\b.*\b(?:let me know|tell me|just ask|say so)\b/i,
  /^(?:hi|hello|hey)?\W*(?:how|what) (?:else )?(?:can|may) I (?:help|do for you)\b/i,
];

const REQUEST = [
  /[?？][\s*_"'”’)\]]*$/,
  /\b(?:let me know|tell me) (?:which|what|whether|how|where|when|who|your)\b/i,
  /\bplease (?:confirm|choose|pick|select|specify|clarify|provide|advise|decide|approve|tell|share)\b/i,
  /\bI(?:'ll| will)? need (?:you to|your|to know)\b/i,
  /\b(?:waiting (?:for|on)|awaiting|wait for) your?\b/i,
  /\b(?:can(?:'|no)t|unable to) (?:continue|proceed|go on) (?:until|without)\b/i,
  /^\W*(?:should I|shall I|do you want|would you (?:like|prefer|rather)|which (?:\w+ )?(?:do|would|should))\b/i,
  /\b(?:say the word|your call|reply with)\b/i,
];

// "Let me know if I should go ahead" waits for an answer, though it is worded like a sign-off.
const WAITS = /\b(?:proceed|go ahead|carry on|continue)\b/i;

/** The question that a turn's last message leaves open, if any. Only its ending counts. */
export function questionIn(message: string): WordedQuestion | undefined {
  const lines = closingLines(message);
  for (const [index, line] of lines.entries()) {
    const asked = sentencesOf(line.replace(LIST_ITEM, "$1")).find(isRequest);
    if (asked) return { title: label(asked, LIMITS.title), options: optionsIn(lines.slice(index + 1)) };
  }
  return undefined;
}

/** The last two paragraphs of prose, with any lists among them. Code and quotations ask nothing. */
function closingLines(message: string): string[] {
  const prose = message
    .replace(/^[ \t]*(`{3,}|~{3,})[\s\S]*?(?:^[ \t]*\1|(?![\s\S]))/gm, "")
    .replace(/^[ \t]*(?:>|\||#{1,6} ).*$/gm, "")
    .replaceAll("’", "'");
  const paragraphs = prose.split(/\n\s*\n/).map((paragraph) => paragraph.split("\n").filter((line) => line.trim()));
  const closing: string[] = [];
  let proseParagraphs = 0;
  for (const lines of paragraphs.reverse()) {
    closing.unshift(...lines);
    if (lines[0] && !LIST_ITEM.test(lines[0]) && ++proseParagraphs === 2) break;
  }
  return closing;
}

function sentencesOf(line: string): string[] {
  return line.split(/(?<=[.!?][*_]{0,2})\s+(?=[A-Z*_"“`(])|(?<=[。！？])/).map((sentence) => sentence.trim());
}

function isRequest(sentence: string): boolean {
  const bare = sentence.replace(/`[^`]*`|https?:\/\/\S+|"[^"]*"|“[^”]*”/g, "code");
  if (COURTESY.some((pattern) => pattern.test(bare))) return WAITS.test(bare);
  return REQUEST.some((pattern) => pattern.test(bare));
}

/** A list right after the question is its options, unless the items are questions themselves. */
function optionsIn(following: string[]): string[] {
  const end = following.findIndex((line) => !LIST_ITEM.test(line));
  const items = following.slice(0, end < 0 ? undefined : end);
  const isChoice = items.length >= 2 && items.length <= LIMITS.options;
  if (!isChoice || items.some((item) => /^\s{2,}|[?？]/.test(item))) return [];
  return items.map((item) => label(item.replace(LIST_ITEM, "$1"), LIMITS.option));
}

function label(markdown: string, length: number): string {
  return oneLine(markdown.replaceAll("**", ""), length);
}

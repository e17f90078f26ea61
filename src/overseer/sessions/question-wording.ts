import { LIMITS } from "../base/limits";
import { oneLine } from "../base/text";
import { closingLines, type Line } from "./closing-lines";

export interface WordedQuestion {
  title: string;
  options: string[];
}

// Code, addresses and quotations ask nothing.
const QUOTED = /`[^`]{0,300}`|https?:\/\/\S*[^\s?]|"[^"]{0,300}"|“[^”]{0,300}”/g;
const SENTENCE_END = /(?<=[.!][*_]{0,2})\s+(?=[A-Z*_(])|(?<=\S\?[*_)]{0,2})\s|(?<=[。！？])/g;
const QUESTION_MARK = /[?？][\s*_')\]]{0,5}$/;

// Wording that waits for an answer, whatever else the sentence holds.
const REQUEST = [
  /\b(?:let me know|tell me) (?:which|whether|where|who|when you|once you|(?:what|how) (?!you think|else|it goes)|your (?!thoughts))/i,
  /\bplease (?:confirm|choose|pick|select|specify|clarify|provide|advise|decide|approve|share|paste|send)\b/i,
  /\bI(?:'ll| will| still)? need (?:you to|your|to know)\b/i,
  /\b(?:waiting (?:for|on)|awaiting|wait for) your?\b/i,
  /\bI(?: \w+)? (?:can(?:'|no)t|unable to) (?:continue|proceed|go on) (?:until|without)\b/i,
  /^\W{0,4}(?:should I|shall I|do you want me|would you (?:prefer|rather)|which (?:\w+ )?(?:do|would|should))\b/i,
  /\b(?:if|once|when|until) you (?:confirm|approve|decide|agree|give the go-ahead)\b/i,
  /\b(?:say the word|your call|reply with)\b/i,
  // Worded like a sign-off, but the work stands still, or there is a choice to make.
  /\b(?:let me know|tell me) if\b.{0,80}\b(?:I(?:'ll| will| can| should)|me to|we should) (?:proceed|go ahead|carry on|continue)\b/i,
  /\b(?:let me know|tell me) if you(?:'d| would)? (?:want|prefer|like)\b.{1,80} or (?!have|need|if|any)/i,
];

// Sign-offs and greetings, which want no answer though they may end in a question mark.
const COURTESY = [
  /^\W{0,4}(?:is there |do you need |need |can I help(?: you)? with )?(?:anything|something) else\b/i,
  /^\W{0,4}(?:do you have )?any (?:other |more |further )?questions\b/i,
  /^(?:hi|hello|hey)?\W{0,4}(?:how|what) (?:else )?(?:can|may) I (?:help|do for you)\b/i,
];

// "Why did it fail? The cache was stale." The writer asks only in order to explain.
const EXPLAINING =
  /^\W{0,4}(?:(?:so|but|and),? )?(?:why\b|what(?:'s| is| was)? (?:changed|happened|went|caused|wrong|next|left|does this)|how (?:does|did)\b|the(?: \w+){1,2}\W{0,2}\?)/i;
const ADDRESSED = /\b(?:you|your|should)\b/i;
const POINTS_BACK = /\bwhich (?:one|option|approach|way|of (?:these|those|the)|do you|would you)\b/i;

/** The question that a turn's last message leaves open, if any. Only its ending counts. */
export function questionIn(message: string): WordedQuestion | undefined {
  const lines = closingLines(message);
  for (const [index, line] of lines.entries()) {
    const sentences = sentencesOf(line.text);
    const isLast = (position: number) => index === lines.length - 1 && position === sentences.length - 1;
    const asked = sentences.find(({ bare }, position) => asks(bare, isLast(position)));
    if (!asked) continue;
    const after = optionsAtStartOf(lines.slice(index + 1));
    const pointsBack = after.length === 0 && POINTS_BACK.test(asked.bare);
    const options = pointsBack ? optionsAtStartOf(lines.slice(0, index).reverse()).reverse() : after;
    return { title: label(asked.text, LIMITS.title), options: line.kind === "item" ? [] : options };
  }
  return undefined;
}

/** `bare` has whatever is quoted blotted out. */
function sentencesOf(text: string): { text: string; bare: string }[] {
  const bare = text.replace(QUOTED, (quoted) => "X".repeat(quoted.length)).replaceAll("’", "'");
  const ends = [...Array.from(bare.matchAll(SENTENCE_END), (end) => end.index), bare.length];
  return ends
    .map((end, index) => {
      const start = ends[index - 1] ?? 0;
      return { text: text.slice(start, end).trim(), bare: bare.slice(start, end).trim() };
    })
    .filter((sentence) => sentence.text);
}

function asks(sentence: string, isLast: boolean): boolean {
  if (REQUEST.some((pattern) => pattern.test(sentence))) return true;
  if (!QUESTION_MARK.test(sentence) || COURTESY.some((pattern) => pattern.test(sentence))) return false;
  return isLast || ADDRESSED.test(sentence) || !EXPLAINING.test(sentence);
}

/** A list next to the question is its options, unless the items are questions themselves. */
function optionsAtStartOf(lines: Line[]): string[] {
  const isCaption = lines[0]?.kind === "prose" && /\b(?:options|choices)\W{0,3}$/i.test(lines[0].text);
  const list = lines.slice(isCaption ? 1 : 0).filter((line) => line.kind !== "detail");
  const end = list.findIndex((line) => line.kind !== "item");
  const items = list.slice(0, end < 0 ? undefined : end).map((line) => line.text);
  const isChoice = items.length >= 2 && items.length <= LIMITS.options && !items.some((item) => /[?？]/.test(item));
  return isChoice ? items.map((item) => label(item, LIMITS.option)) : [];
}

function label(markdown: string, length: number): string {
  return oneLine(markdown.replaceAll("**", ""), length);
}

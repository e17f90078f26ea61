import { isSpentQuota } from "../../backends/gemini-quota";
import { isUsageLimit } from "../clis/payloads";
import type { FailureState } from "../failure-card";
import { OPTION, withoutBorders } from "./rows";
import type { Dialog } from "./sight";

/** A dialog or a menu says which keys work in it. */
export const KEY_HINT =
  /\b(?:enter|esc)(?: to)? (?:select|confirm|cancel|close|(?:go )?back|continue|submit|dismiss|use|set|exit)\b(?!, \d)/i;
const SELECTED = /^[❯›>●] ?\S/;
// Whatever is above one of these is the conversation.
const TOP_EDGE = /^(?:[─▔╭]|[●⏺•■✦❯›] (?!\d)| > (?!\d)| {2}Worked for | {5}▣ )/;
const GRANTS = /^\W*1[.)]\s+(?:Yes|Allow)\b/m;
const MOST_ABOVE = 25;
const MOST_BELOW = 8;
const SIGN_IN = /^\W*\d[.)]\s+(?:Sign in|Log ?in) with|^Select login method/im;
// Claude Code's, which hides the error that it follows.
const WAITS_FOR_RESET = /^\d\. Stop and wait for limit to reset/m;
// Gemini's, when its model is overloaded or not found.
const OFFERS_ANOTHER_TRY = /^1\. (?:Keep trying|Switch to \S+)$[\s\S]*^\d\. Stop$/m;
const REACHED = /\b(?:reached|hit your|exceeded|exhausted|out of|too low)\b|insufficient_quota/i;
const REFUSED_KEY = /\b401\b|unauthori[sz]ed|invalid (?:x-)?(?:api[ -])?key|API_KEY_INVALID|\/login\b/i;

export function troubleIn(error: string): FailureState {
  if (isUsageLimit(error) || isSpentQuota(error)) return "limited";
  return REFUSED_KEY.test(error) ? "needs-sign-in" : "failed";
}

/** Text that is not known to be an error may only mention limits, as an offer of a new model does. */
export function saysLimitIsReached(text: string): boolean {
  return text.split("\n").some((line) => isUsageLimit(line) && REACHED.test(line) && !line.includes("?"));
}

/** The list of choices that the screen ends with, if it does. One that asks nothing is a menu. */
export function choicesIn(rows: string[]): Dialog | { kind: "menu" } | undefined {
  const bare = rows.map(withoutBorders);
  const first = bare.findLastIndex((row) => OPTION.exec(row)?.[1] === "1" || /^Allow once {2}/.test(row));
  const below = bare.slice(first).filter(Boolean);
  const afterLast = below.length - 1 - below.findLastIndex((row) => OPTION.test(row));
  // A numbered list in a message has no cursor, and nothing that waits under it.
  const waits = below.some((row) => KEY_HINT.test(row) || (OPTION.test(row) && SELECTED.test(row)));
  if (first < 0 || afterLast > MOST_BELOW || !waits) return undefined;

  const top = Math.max(rows.findLastIndex((row, at) => at < first && TOP_EDGE.test(row)) + 1, first - MOST_ABOVE);
  const heading = bare
    .slice(top, first)
    .map((row) => (/^[\s\u2800-\u28ff]*$/.test(row) ? "" : row))
    .join("\n");
  const choices = below.filter((row) => !KEY_HINT.test(row)).map((row) => row.replace(/^[❯›>●] */, ""));
  const text = [heading, ...choices]
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
  if (SIGN_IN.test(text)) return { kind: "dialog", state: "needs-sign-in", text };
  if (GRANTS.test(text) || heading.includes("Permission required"))
    return { kind: "dialog", state: "needs-permission", text };
  // The question tool shows the model's own words, whatever they are about.
  const isQuestionTool = /Answer Questions|☐/.test(heading) || below.some((row) => /enter (?:to )?submit/.test(row));
  if (isQuestionTool) return { kind: "dialog", state: "asking", text };
  if (saysLimitIsReached(heading) || WAITS_FOR_RESET.test(text)) return { kind: "dialog", state: "limited", text };
  if (OFFERS_ANOTHER_TRY.test(text)) return { kind: "dialog", state: "failed", text };
  return heading.includes("?") ? { kind: "dialog", state: "asking", text } : { kind: "menu" };
}

/** What a dialog asks: its last question before the choices, or else its first line. */
export function titleOf(text: string): string {
  const lines = text.split("\n").filter(Boolean);
  const first = lines.findIndex((line) => OPTION.test(line));
  const heading = first > 0 ? lines.slice(0, first) : lines;
  return heading.findLast((line) => /\w.*\?/.test(line)) ?? heading[0]?.replace(/^△ /, "") ?? "";
}

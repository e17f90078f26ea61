import { choicesIn, saysLimitIsReached } from "../dialogs";
import { OPTION, withoutBorders } from "../rows";
import type { Sight } from "../sight";

const SPINNER = /^[\u2800-\u28ff◐◓◑◒✢✳✶✻✽|/\\-] .*(?:…|\.{3})|^[\u2800-\u28ff]|esc to (?:interrupt|cancel, \d)/i;
const PROMPTS = [
  /[[(]y(?:es)?[/,|] ?no?(?:[/,|][^\])]{0,30}\]?)?[\])](?: ?\(\w+\))?[\s:?>]*$/i,
  /\(Y\)es\/\(N\)o.*:$/,
  /\?(?: ?[[(][^\])]{0,40}[\])])?:?$/,
  /^(?:\[sudo\] |enter |\S+'s )?(?:password|passphrase)\b.*:$/i,
  /\b(?:press|hit) (?:enter|return|any key)\b(?!.*\b(?:help|quit|exit|stop))/i,
  /^(?:please )?(?:enter|type|choose|select|pick|your choice|choice|selection)\b.{0,80}[:>]$/i,
];
const INPUT_LINE = /^(?:[\w-]{0,20} ?>{1,3}|[❯›»]|\S{0,80} ?[$#])$/;
const USED_INPUT_LINE = /^(?:[\w-]{0,20} ?>{1,3}|[❯›»]|\S{0,80} ?\$) \S/;
const CONTEXT_ROWS = 12;

/** Reads a program whose layout is not known. A prompt outranks a spinner, which may have been left behind. */
export function readAnyProgram(rows: string[]): Sight {
  const still = rows.filter((row) => !SPINNER.test(withoutBorders(row)) || isPrompt(row));
  const lines = still.map(withoutBorders).filter(Boolean);
  const last = lines.at(-1) ?? "";
  const asking = (shown: string[]): Sight => ({ kind: "dialog", state: "asking", text: shown.join("\n") });

  const choices = choicesIn(still);
  if (choices?.kind === "dialog") return choices;
  const recent = lines.slice(-CONTEXT_ROWS);
  const listAt = recent.findLastIndex((line) => OPTION.exec(line)?.[1] === "1");
  const isUnderList = listAt >= 0 && OPTION.test(recent.at(-2) ?? "");
  if (choices || (isUnderList && isPrompt(last))) return asking(recent.slice(Math.max(0, listAt - 1)));
  if (isPrompt(last)) return asking([last]);
  const pickerAt = recent.findLastIndex((line) => /^[?◆] \S/.test(line));
  if (pickerAt >= 0 && recent.slice(pickerAt + 1).some((line) => /^[❯›>●◉] ?\S/.test(line)))
    return asking(recent.slice(pickerAt));

  if (!INPUT_LINE.test(last)) return { kind: "working", isToolRunning: false, said: "", error: "" };
  const bare = still.map(withoutBorders);
  const end = bare.lastIndexOf(last);
  const start = bare.findLastIndex((line, at) => at < end && (USED_INPUT_LINE.test(line) || INPUT_LINE.test(line)));
  const said = bare
    .slice(start + 1, end)
    .join("\n")
    .trim();
  const closing = said.slice(said.lastIndexOf("\n") + 1);
  return { kind: "ready", draft: "", history: "", said, error: saysLimitIsReached(closing) ? closing : "" };
}

function isPrompt(row: string): boolean {
  return PROMPTS.some((prompt) => prompt.test(row.trim()));
}

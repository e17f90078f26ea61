import { isUsageLimit } from "../../clis/payloads";
import { draftIn, entryText, lastEntry, OPTION, RULE, until, unwrapped } from "../rows";
import type { Layout } from "../sight";

const STATUS = /^[·✢✳✶✻✽*※] /;
const SPINNER = /^[·✢✳✶✻✽*] [^·]*…/;
const HINT_ON_THE_RIGHT = /^ {24}/;
const ERROR = /^(?:API Error|Please run \/login|Not logged in|Invalid API key|You['’]ve hit your|Credit balance)/;

export const claudeLayout: Layout = {
  split({ rows, faint }) {
    const bottom = rows.findLastIndex((row) => RULE.test(row));
    const top = rows.findLastIndex((row, at) => at < bottom && RULE.test(row));
    const first = rows[top + 1] ?? "";
    if (top < 0 || !/^[❯>!](?: |$)/.test(first)) return undefined;
    if (OPTION.test(first) && !rows.slice(bottom).some((row) => /mode|shortcuts/.test(row))) return undefined;
    const isPlaceholder = faint.includes(top + 1) && !first.startsWith("!");
    const draft = isPlaceholder ? "" : draftIn(rows.slice(top + 1, bottom));
    return { history: rows.slice(0, top), draft, footer: rows.slice(bottom + 1) };
  },
  isWorking: ({ history, footer }, title) =>
    /^[◐◑◒◓\u2800-\u28ff] /.test(title) ||
    footer.some((row) => row.includes("esc to interrupt")) ||
    SPINNER.test(history.findLast((row) => /^\S/.test(row)) ?? ""),
  runningTool: /^[●⏺ ] (?:Running|Calling|Fetching) |⎿ +Running…|ctrl\+b to run in background/m,
  ending(history, width) {
    const rows = history.filter((row) => !HINT_ON_THE_RIGHT.test(row));
    const entry = until(lastEntry(rows, /^[●⏺❯>] /), STATUS);
    const noteAt = entry.findLastIndex((row) => row.trimStart().startsWith("⎿"));
    if (noteAt >= 0) {
      const note = unwrapped(entry.slice(noteAt), width).replace(/^⎿\s*/, "");
      const isOfPrompt = /^[❯>]/.test(entry[0] ?? "");
      return { said: "", error: ERROR.test(note) || (isOfPrompt && isUsageLimit(note)) ? note : "" };
    }
    const text = /^[❯>]/.test(entry[0] ?? "") || entry.some((row) => row.includes("▐▛")) ? "" : entryText(entry, width);
    return ERROR.test(text) ? { said: "", error: text } : { said: text, error: "" };
  },
  menu: /^ *(?:Showing detailed transcript|search prompts:|Search prompts ·)/m,
  signedOut: /Not logged in · Run \/login$/m,
};

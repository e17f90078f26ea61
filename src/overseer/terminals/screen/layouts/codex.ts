import { draftIn, entryText, lastEntry, OPTION, until } from "../rows";
import type { Layout } from "../sight";

const SPINNER = /^[•◦] .*esc to interrupt\)/;

export const codexLayout: Layout = {
  split({ rows, faint }) {
    const top = rows.findLastIndex((row) => /^\S/.test(row));
    const first = rows[top] ?? "";
    if (!/^[›!](?: |$)/.test(first) || OPTION.test(first)) return undefined;
    // The last paragraph is the footer. A draft may have blank rows of its own.
    const bottom = rows.lastIndexOf("");
    if (bottom < top) return undefined;
    const isPlaceholder = faint.includes(top) && first.startsWith("›");
    const draft = isPlaceholder ? "" : draftIn(rows.slice(top, bottom));
    return { history: rows.slice(0, top), draft, footer: rows.slice(bottom) };
  },
  isWorking: ({ history }, title) =>
    /^[\u2800-\u28ff] /.test(title) || SPINNER.test(history.findLast((row) => /^\S/.test(row)) ?? ""),
  runningTool: /^[•◦] (?:Running|Calling|Waiting for) /m,
  model: /^ {2}([\w./:-]{1,60}) (?:default|minimal|low|medium|x?high)\b.* · /m,
  ending(history, width) {
    const rows = history.filter((row) => !SPINNER.test(row));
    const entry = until(lastEntry(rows, /^[•■›✔✗⚠] /), /^(?: {2}|─ )Worked for |^ {2}└ Tip:|^─{8}/);
    const text = entryText(entry, width);
    const mark = entry[0]?.[0] ?? "";
    if (mark === "■") return { said: "", error: text.startsWith("Conversation interrupted") ? "" : text };
    const isMessage = !/[›✔✗⚠]/.test(mark) && !entry.some((row) => /^ {2}(?:└|>_)/.test(row));
    return { said: isMessage ? text : "", error: "" };
  },
};

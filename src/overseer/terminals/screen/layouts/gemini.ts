import { draftIn, entryText, lastEntry, RULE, until } from "../rows";
import type { Layout } from "../sight";

const SPINNER = /\(esc to cancel, \d/;
const SHADED_EDGE = /^[▀▄]{8}/;
// The hints between the conversation and the box take at most this many rows.
const HINT_ROWS = 5;

export const geminiLayout: Layout = {
  tidy: (rows) => rows.map((row) => (SHADED_EDGE.test(row) ? "" : row)),
  split({ rows }) {
    const top = rows.findLastIndex((row) => /^(?:\S| [>!*](?: |$))/.test(row));
    const bottom = rows.lastIndexOf("");
    if (!/^ [>!*]/.test(rows[top] ?? "") || bottom < top) return undefined;
    const rule = rows.findLastIndex((row, at) => at < top && at >= top - HINT_ROWS && RULE.test(row));
    const end = rule < 0 ? top : rule;
    const draft = draftIn(rows.slice(top, bottom));
    return {
      history: rows.slice(0, end),
      draft: draft.startsWith("Type your message or @") ? "" : draft,
      footer: [...rows.slice(end, top), ...rows.slice(bottom)],
    };
  },
  isWorking: ({ history, footer }, title) =>
    title.startsWith("✦") || [...history.slice(-3), ...footer].some((row) => SPINNER.test(row)),
  runningTool: /^│ [⊶⊷] /m,
  model: /\s(gemini-\d[\w.-]{0,60})(?:\s|$)/,
  ending(history, width) {
    const rows = history.filter((row) => !SPINNER.test(row) && !row.endsWith("? for shortcuts"));
    const entry = until(lastEntry(rows, /^(?:[✦✕╭]| > )/), /^[ℹ⚠]/);
    const text = entryText(entry, width);
    if (entry[0]?.startsWith("✕")) return { said: "", error: text };
    return {
      said: entry[0]?.startsWith("✦") && !rows.includes("ℹ Request cancelled.", rows.lastIndexOf(entry[0])) ? text : "",
      error: "",
    };
  },
};

import { unwrapped, withoutBorders } from "../rows";
import type { Layout } from "../sight";

const BAR = /^ *┃/;
const TURN_FOOTER = /^ {5}▣ /;
const TOAST = /^(.{8}[^┃]*)┃.*┃$/;
// Its conversation wraps this much short of its input box.
const PADDING = 3;

export const openCodeLayout: Layout = {
  tidy(rows) {
    const sidebar = rows.at(-1)?.search(/• OpenCode \d/) ?? -1;
    return rows.map((row) => (sidebar > 0 ? row.slice(0, sidebar) : row).trimEnd().replace(TOAST, "$1").trimEnd());
  },
  split({ rows }) {
    const bottom = rows.findLastIndex((row) => /^ *╹▀{8}/.test(row));
    if (bottom < 0) return undefined;
    const top = rows.findLastIndex((row, at) => at < bottom && !BAR.test(row)) + 1;
    const box = rows.slice(top, bottom).map(withoutBorders);
    const mode = box.pop()?.startsWith("Shell") ? "!" : "";
    const typed = box.join("\n").trim();
    const draft = mode + (/^Ask anything(?:…|\.{3})/.test(typed) ? "" : typed);
    return { history: rows.slice(0, top), draft, footer: rows.slice(bottom + 1) };
  },
  isWorking: ({ footer }) => footer.some((row) => /^ *[■⬝]{8}|esc (?:again to )?interrupt/.test(row)),
  retried: /^ *[■⬝]{8} (\S[^[]*)/m,
  runningTool: /^[ ┃]+[\u2800-\u28ff] (?!Thinking)/m,
  ending(history, width) {
    const end = history.findLastIndex((row) => TURN_FOOTER.test(row));
    const footer = history[end];
    if (!footer || footer.endsWith("interrupted")) return { said: "", error: "" };
    const rows = history.slice(0, end);
    const block = rows.findLastIndex((row) => BAR.test(row) || TURN_FOOTER.test(row));
    const said = unwrapped(rows.slice(block + 1), width - PADDING);
    // Only a turn that was finished has its duration. An error is drawn with a bar, as a tool's output is.
    if (said || /\d(?:ms|s|m)$/.test(footer)) return { said, error: "" };
    const start = rows.findLastIndex((row, at) => at < block && !BAR.test(row));
    const error = rows
      .slice(start + 1, block + 1)
      .map(withoutBorders)
      .join(" ")
      .trim();
    return { said: "", error: /^[$#]/.test(error) ? "" : error };
  },
  menu: /\S {6,}esc(?:$| {2})/m,
};

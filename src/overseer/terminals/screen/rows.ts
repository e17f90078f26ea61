export const RULE = /^\s*[─━▔]{8}/;
export const OPTION = /^\s*(?:[❯›>●○↓↑]\s*)?\[?(\d{1,2})[.)\]]\s+\S/;
const STARTS_A_LINE = /^\s*(?:[-*•]|\d{1,2}[.)])\s/;

export function withoutBorders(row: string): string {
  return row.replace(/[│┃╭╮╰╯╌─━▔▀▄╹]+/g, " ").trim();
}

/** The text of rows that their program wrapped at `width`. A word that was cut, such as a long key, is whole again. */
export function unwrapped(rows: string[], width: number): string {
  let text = "";
  let above = "";
  for (const row of rows) {
    const [word = ""] = row.trim().split(" ", 1);
    const tail = above.slice(above.lastIndexOf(" ") + 1);
    const isWrapped = above && word && !STARTS_A_LINE.test(row) && above.length + 1 + word.length > width;
    // Programs move a word to the next row whole, unless no row could hold it.
    const isCut = above.length >= width - 1 && tail.length + word.length > width - 8;
    text += isWrapped ? `${isCut ? "" : " "}${row.trim()}` : `\n${row.trim()}`;
    above = row;
  }
  return text.trim();
}

/** The rows of the conversation's last entry, whose first matches `start`. A slash command and its output do not count. */
export function lastEntry(history: string[], start: RegExp): string[] {
  const at = history.findLastIndex((row) => start.test(row));
  if (/^ ?[❯›>] \//.test(history[at] ?? "")) return lastEntry(history.slice(0, at), start);
  return history.slice(Math.max(at, 0));
}

/** An entry's text. Its mark, if that has not scrolled away, is blanked. */
export function entryText([first = "", ...rest]: string[], width: number): string {
  return unwrapped([first.replace(/^\S /u, "  "), ...rest], width);
}

/** What is typed in an input box whose first row has a prompt mark. Shell mode's mark counts as typed. */
export function draftIn(box: string[]): string {
  return box
    .map((row, at) => (at === 0 ? row.replace(/^ ?[❯›>*]/, "") : row).trim())
    .join("\n")
    .trim();
}

/** The rows up to the first that matches. */
export function until(rows: string[], end: RegExp): string[] {
  const at = rows.findIndex((row) => end.test(row));
  return at < 0 ? rows : rows.slice(0, at);
}

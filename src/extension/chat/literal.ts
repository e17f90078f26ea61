/** Markdown that reads as exactly this text. The editor's `appendText` leaves bare addresses as links, and stops lines wrapping. */
export function literal(text: string): string {
  return text
    .replace(/[!-/:-@[-`{-~]/g, "\\$&")
    .replace(/^[ \t]+/gm, (indent) => "\u00a0".repeat(indent.length))
    .replace(/(?<!\n)\n(?!\n)/g, "  \n");
}

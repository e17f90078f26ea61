const MOST_LINES = 100;
const LONGEST_LINE = 4000;

const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;
const LIST_ITEM = /^(?:(?:[-*•]|\(?(?:\d{1,2}|[a-z])[.)])\s+|(?=\W{0,2}option \w{1,2}\b))/i;
const HEADING = /^#{1,6} /;
// "**A. Rewrite**" on a line of its own does a heading's work.
const BOLD_LABEL = /^(?:\*\*|__)[^*_]{1,200}(?:\*\*|__):?$/;

export interface Line {
  /** Without its bullet, number or heading mark. */
  text: string;
  /** A `detail` is indented, and belongs to the item above it. */
  kind: "prose" | "heading" | "item" | "detail";
  opensParagraph: boolean;
}

/**
 * A Markdown message's last two paragraphs of prose, with the lists and labelled sections among them. Code, tables and
 * quotations are left out.
 */
export function closingLines(message: string): Line[] {
  const lines = linesOf(message).slice(-MOST_LINES);
  const isLabel = (line: Line | undefined) => line?.kind === "heading" || BOLD_LABEL.test(line?.text ?? "");
  const starts = lines.flatMap((line, index) =>
    line.kind === "prose" && line.opensParagraph && !isLabel(line) && !isLabel(lines[index - 1]) ? [index] : [],
  );
  return lines.slice(starts.length > 2 ? starts.at(-2) : 0);
}

function linesOf(message: string): Line[] {
  const lines: Line[] = [];
  let fence: string | undefined;
  let opensParagraph = true;
  for (const whole of message.split("\n")) {
    const raw = whole.slice(-LONGEST_LINE);
    const text = raw.trim();
    if (fence) {
      if (text.startsWith(fence)) fence = undefined;
      continue;
    }
    fence = FENCE.exec(raw)?.[1];
    if (fence || /^(?:$|[>|]|[-*_]{3,}$)/.test(text)) {
      opensParagraph = true;
      continue;
    }
    const kind = kindOf(raw, lines.at(-1));
    lines.push({ text: text.replace(HEADING, "").replace(LIST_ITEM, ""), kind, opensParagraph });
    opensParagraph = kind === "heading";
  }
  return lines;
}

function kindOf(raw: string, above: Line | undefined): Line["kind"] {
  const text = raw.trim();
  if (/^\s{2}/.test(raw) && (above?.kind === "item" || above?.kind === "detail")) return "detail";
  if (HEADING.test(text)) return "heading";
  return LIST_ITEM.test(text) ? "item" : "prose";
}

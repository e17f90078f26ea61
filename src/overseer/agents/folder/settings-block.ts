const SHOWN = [
  "backend",
  "model",
  "budget",
  "tokens",
  "turns",
  "workspace",
  "protect",
  "visibility",
  "permissions",
  "reflect",
];
const REMARK = "# For reference only. The person changes these with overseer set, and an edit here is put back.";
const isRemark = (line: string) => /^\s*#\s*For\s+reference\s+only\.\s+The\s+person\s/.test(line);
const FENCE = /^---\s*$/;
const SETTING = new RegExp(`^\\s*(?:${SHOWN.join("|")})\\s*[:=]`, "i");
const ANY_ENTRY = /^(?:[\w-]+\s*:|\s+\S|- |#|$)/;

export function settingsBlock(inForce: Record<string, unknown>): string {
  const shown = (value: unknown) =>
    typeof value === "string" && /^[\w./-]+$/.test(value) ? value : JSON.stringify(value);
  const lines = SHOWN.flatMap((key) => (key in inForce ? `${key}: ${shown(inForce[key] ?? "default")}` : []));
  return ["---", REMARK, ...lines, "---"].join("\n");
}

/** Everything but the block, however that was damaged or moved down. A line in it that is not ours is kept. */
export function withoutSettingsBlock(text: string): string {
  const lines = text.split("\n");
  const remarkAt = lines.findIndex(isRemark);
  const start = remarkAt < 0 ? 0 : remarkAt - Number(FENCE.test(lines[remarkAt - 1] ?? ""));
  if (remarkAt < 0 && !FENCE.test(lines[0] ?? "") && !SETTING.test(lines[0] ?? "")) return text.trim();
  const isFenced = (from: number) => {
    const end = lines.findIndex((line, at) => at >= from && (FENCE.test(line) || !ANY_ENTRY.test(line)));
    const inside = lines.slice(from, end);
    // With the closing fence gone, the first heading after a gap is the text's own.
    return FENCE.test(lines[end] ?? "") && !inside.some((line, at) => line.startsWith("#") && inside[at - 1] === "")
      ? end
      : -1;
  };
  const first = start + Number(FENCE.test(lines[start] ?? ""));
  const isOurs = (line: string) => isRemark(line) || SETTING.test(line);
  const closing = isFenced(first);
  const afterOurs = lines.findIndex((line, at) => at >= first && !isOurs(line));
  const end = closing >= 0 ? closing : afterOurs < 0 ? lines.length : afterOurs;
  const added = lines.slice(first, end).filter((line) => !isOurs(line));
  return [lines.slice(0, start), added, lines.slice(closing >= 0 ? end + 1 : end)]
    .map((part) => part.join("\n").trim())
    .filter(Boolean)
    .join("\n\n");
}

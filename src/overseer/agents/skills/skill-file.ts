import { z } from "zod";
import { oneLine } from "../../base/text";

const DESCRIPTION_LENGTH = 1024;
const frontMatter = z.looseObject({ name: z.coerce.string().nullish(), description: z.unknown() });

export interface SkillText {
  name: string;
  description: string;
  body: string;
}

/** As it is typed after a slash. */
export const skillName = (typed: string) =>
  oneLine(typed, 64).normalize("NFC").toLowerCase().replace(/^\//, "").replaceAll(" ", "-");

/** "Use when: the build fails" is how people write a description, and is not YAML until it is quoted. */
function withPlainWordsQuoted(lines: string[]): string[] {
  return lines.map((line, at) => {
    const [, key, value] = /^(name|description)[ \t]*:[ \t]*([^\s"'>|].*)$/i.exec(line) ?? [];
    const goesOn = /^\s+\S/.test(lines[at + 1] ?? "");
    return key && value && !goesOn ? `${key.toLowerCase()}: ${JSON.stringify(value.trim())}` : line;
  });
}

/** A `SKILL.md`, or the line at which it is wrong. With no name of its own it takes its folder's. */
export async function readSkill(
  text: string,
  folderName: string,
): Promise<SkillText | { line: number; fault: string }> {
  const lines = text.split("\n");
  const opening = lines.findIndex((line) => line.trim());
  const isFence = (line = "") => /^---\s*$/.test(line);
  if (!isFence(lines[opening]))
    return { line: Math.max(opening, 0) + 1, fault: "it must begin with --- and a description" };
  const closing = lines.findIndex((line, at) => at > opening && isFence(line));
  if (closing < 0) return { line: opening + 1, fault: "this --- is never closed by another" };
  // A page that it was copied from leaves no-break spaces.
  const entries = lines.slice(opening + 1, closing).map((line) => line.replaceAll("\u00a0", " "));
  const { parseFrontMatter } = await import("./front-matter");
  const parsed = parseFrontMatter(withPlainWordsQuoted(entries).join("\n"));
  if ("fault" in parsed) return { ...parsed, line: opening + 1 + parsed.line };
  const { name, description } = frontMatter.safeParse(parsed.value).data ?? {};
  if (typeof description !== "string" || !description.trim())
    return { line: opening + 2, fault: "it needs a line such as description: What it is for" };
  const body = lines
    .slice(closing + 1)
    .join("\n")
    .trim();
  return { name: skillName(name?.trim() || folderName), description: oneLine(description, DESCRIPTION_LENGTH), body };
}

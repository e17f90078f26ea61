import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { userFolder } from "../backends/program-folders";
import { decodeText } from "../base/decode-text";
import { messageOf } from "../base/errors";
import { writtenText } from "../base/fields";
import type { ItemDraft } from "./item";

const MOST_FILES = 200;
const LARGEST_BYTES = 100_000;
const INDEX = "MEMORY.md";
const FRONT_MATTER = /^\s*---[ \t]*\n([\s\S]*?)\n---[ \t]*(?:\n|$)/;
const INDEX_LINE = /^\s*[-*+] +\[.*\]\([^)]*\.md\)/;

/** Claude Code names a project's folder after its path. */
export function claudeMemoryFolder(env: NodeJS.ProcessEnv, project: string): string | undefined {
  const user = userFolder(env);
  const config = env.CLAUDE_CONFIG_DIR || (user && join(user, ".claude"));
  return config ? join(config, "projects", project.replace(/[^a-zA-Z0-9]/g, "-"), "memory") : undefined;
}

/** Claude wrote them, so each is an agent's report until the person confirms it. */
function draftsIn(name: string, content: string): ItemDraft[] {
  const [header = "", fields = ""] = FRONT_MATTER.exec(content) ?? [];
  const field = (key: string) => new RegExp(`^\\s*${key}:[ \\t]*["']?(.*?)["']?[ \\t]*$`, "m").exec(fields)?.[1];
  const body = content.slice(header.length).trim();
  const common = { source: "agent" as const, isUnconfirmed: true, cites: [`claude-code:${name}`] };
  const type = field("type")?.toLowerCase();
  const about = type === "user" ? "person" : type === "reference" ? "reference" : "project";
  const draft = (text: string): ItemDraft =>
    type === "feedback" ? { ...common, kind: "rule", text } : { ...common, kind: "fact", about, canChange: true, text };
  if (name !== INDEX) return [body || field("description")].flatMap((text) => (text ? draft(text) : []));
  // An index may hold notes of its own between its links.
  const sections = body
    .split("\n")
    .filter((line) => !INDEX_LINE.test(line))
    .join("\n")
    .split(/^(?=#+ )/m);
  return sections.filter((each) => each.replace(/^#.*/, "").trim()).map(draft);
}

/** Only reads. A file that cannot be taken whole is named in `skipped`. */
export async function readClaudeMemories(folder: string | undefined) {
  const drafts: ItemDraft[] = [];
  const skipped: string[] = [];
  if (!folder) return { drafts, skipped };
  const names = (await readdir(folder).catch(() => [])).filter((name) => /^[^.].*\.md$/i.test(name)).sort();
  for (const [index, name] of names.entries()) {
    try {
      const file = await stat(join(folder, name));
      if (index >= MOST_FILES) throw new Error(`only ${MOST_FILES} files are read`);
      if (!file.isFile() || file.size > LARGEST_BYTES) throw new Error("it is not a file of under 100 kB");
      for (const draft of draftsIn(name, decodeText(await readFile(join(folder, name))))) {
        const text = (await writtenText.safeParseAsync(draft.text)).data;
        if (!text) throw new Error("it is too long for one item");
        drafts.push({ ...draft, text });
      }
    } catch (error) {
      skipped.push(`${name}: ${messageOf(error)}.`);
    }
  }
  return { drafts, skipped };
}

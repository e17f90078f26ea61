import { z } from "zod";
import { captured } from "../base/fields";
import { LIMITS } from "../base/limits";
import { clipMiddle } from "../base/text";
import type { Evidence } from "./evidence";

/** `before` is null when the whole file is written. */
export interface Edit {
  path: string | null;
  before: string | null;
  after: string;
}

const MOST_EDITS = 20;
// Comparing takes time that grows with the square of this.
const MOST_CHANGED_LINES = 400;

const record = z.record(z.string(), z.unknown());
const diffPart = z.object({ type: z.literal("diff") });
const replacements = z.array(z.strictObject({ old_string: z.string(), new_string: z.string() })).min(1);

/** The fields of a tool's input, each of which is shown once: by whoever takes it, or among the rest. */
class Fields {
  constructor(private readonly left: Record<string, unknown>) {}

  take<Value>(schema: z.ZodType<Value>, ...names: string[]): Value | undefined {
    const name = names.find((each) => schema.safeParse(this.left[each]).success);
    if (name === undefined) return undefined;
    const value = schema.parse(this.left[name]);
    delete this.left[name];
    return value;
  }

  text(...names: string[]): string | undefined {
    return this.take(z.string(), ...names);
  }

  rest(): string {
    const line = ([name, value]: [string, unknown]) =>
      `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`;
    return Object.entries(this.left).map(line).join("\n");
  }
}

const quoted = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
const commandLine = z.string().or(z.array(z.string()).transform((words) => words.map(quoted).join(" ")));
const PATH_FIELDS = ["file_path", "filePath", "filepath"];

/**
 * A request for permission as a command or a diff, by the names that the agent CLIs give their tools' fields. It is
 * empty for any other tool. `known` is what the protocol says apart from the input.
 */
export async function evidenceOfTool(input: unknown, known: { command?: string; edits?: Edit[] } = {}) {
  // With no input of its own, a call has ACP's list of content, whose diffs are among the known edits.
  const parts = [input ?? []].flat().filter((part) => !diffPart.safeParse(part).success);
  const given = record.safeParse(input).data ?? (parts.length > 0 ? { input: parts } : {});
  const fields = new Fields({ ...given });
  const command = fields.take(commandLine, "command") ?? known.command;
  const patch = fields.text("fileDiff", "diff");
  const path = PATH_FIELDS.map((name) => given[name]).find((value) => typeof value === "string") ?? null;
  const ownEdits = path === null || patch !== undefined ? [] : editsIn(given, fields, path);
  const edits = ownEdits.length > 0 || patch !== undefined ? ownEdits : (known.edits ?? []);
  // A diff of what was cut could leave the change itself out.
  const isTooLong = ({ before, after }: Edit) => Math.max(before?.length ?? 0, after.length) > LIMITS.capturedText;
  if (edits.length > MOST_EDITS || edits.some(isTooLong)) return [];

  const shown: Evidence[] = await Promise.all(edits.map(diffOf));
  if (command?.startsWith("*** Begin Patch")) shown.push(await patchOf(null, command));
  else if (command) shown.unshift({ type: "command", text: await captured(command) });
  if (patch !== undefined) {
    shown.push(await patchOf(path, patch.replace(/^(?:Index: .*\n=+\n)?--- .*\n\+\+\+ .*\n(?=@@)/, "")));
    // Gemini CLI sends both versions of the file beside their diff.
    for (const name of ["originalContent", "newContent"]) fields.text(name);
  }
  if (ownEdits.length > 0 || patch !== undefined) fields.text(...PATH_FIELDS);
  const rest = fields.rest();
  if (shown.length > 0 && rest) shown.push({ type: "details", text: await captured(rest) });
  return shown;
}

export async function evidenceOfJson(json: string): Promise<Evidence[]> {
  try {
    return await evidenceOfTool(JSON.parse(json));
  } catch {
    // The card's body still says what is asked.
    return [];
  }
}

function editsIn(given: Record<string, unknown>, fields: Fields, path: string): Edit[] {
  const several = fields.take(replacements, "edits");
  if (several) return several.map(({ old_string, new_string }) => ({ path, before: old_string, after: new_string }));
  for (const [old, fresh] of [
    ["old_string", "new_string"],
    ["oldString", "newString"],
  ] as const) {
    if (typeof given[old] === "string" && typeof given[fresh] === "string")
      return [{ path, before: fields.text(old) ?? "", after: fields.text(fresh) ?? "" }];
  }
  const content = fields.text("content");
  return content === undefined ? [] : [{ path, before: null, after: content }];
}

async function patchOf(path: string | null, text: string): Promise<Evidence> {
  return { type: "diff", path: path && (await captured(path)), text: await captured(text), isWhole: false };
}

/** Each side is scrubbed first, since a key of several lines is not recognised with a sign before each. It is cut last. */
async function diffOf({ path, before, after }: Edit): Promise<Evidence> {
  const { structuredPatch } = await import("diff");
  const side = (text: string) => captured(text, LIMITS.capturedText);
  const [old, fresh] = [await side(before ?? ""), await side(after)];
  const hunks = structuredPatch("", "", old, fresh, "", "", { context: 3, maxEditLength: MOST_CHANGED_LINES })?.hunks;
  const signed = (sign: string, text: string) => (text ? text.split("\n").map((line) => sign + line) : []);
  const lines = hunks?.flatMap((hunk, index) => [...(index > 0 ? ["@@"] : []), ...hunk.lines]) ?? [
    ...signed("-", old),
    ...signed("+", fresh),
  ];
  const text = clipMiddle(lines.filter((line) => !line.startsWith("\\")).join("\n"), LIMITS.text);
  return { type: "diff", path: path && (await captured(path)), text, isWhole: before === null };
}

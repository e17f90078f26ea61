import { resolve } from "node:path";
import { getNodeValue } from "jsonc-parser";
import { z } from "zod";
import { MINUTE_MS } from "../base/clock";
import { OverseerError } from "../base/errors";
import { lineAt, readJsonc } from "../base/jsonc";
import { expandHome } from "../base/paths";
import { oneLine } from "../base/text";
import { duration } from "../base/times";

type Value = z.core.util.JSONType;

const SWITCHES = new Map([
  ...["true", "on", "yes"].map((word) => [word, true] as const),
  ...["false", "off", "no"].map((word) => [word, false] as const),
]);

export const typedPath = (typed: string) => resolve(expandHome(typed));

/** Separated by commas or lines. One in quotes may hold a comma. */
function typedPaths(typed: string): string[] {
  const parts = (typed.match(/\s*"[^"]*"|\s*'[^']*'|[^,\r\n]+/g) ?? []).map((part) => part.trim());
  return parts.filter(Boolean).map((part) => typedPath(part.replace(/^(["'])(.*)\1$/, "$2")));
}

function formsOf(schema: z.core.JSONSchema.JSONSchema): z.core.JSONSchema.JSONSchema[] {
  return (schema.anyOf ?? schema.oneOf)?.flatMap(formsOf) ?? [schema];
}

/** Reads a value as the kind of thing that the setting takes. What fits no kind is left for the host to refuse. */
export function parseSettingValue(key: string, typed: string, schema: z.ZodType): Value {
  // Trimming also drops the byte order mark of a value that was read from a file.
  const text = typed.trim();
  // Node puts this mark in place of an argument's bytes that are not UTF-8.
  if (text.includes("\ufffd"))
    throw new OverseerError("invalid", `${key}: the value is not UTF-8. Save it as UTF-8 and try again.`);
  if (key === "protect" && /^(?!null$)[^[]/.test(text)) return typedPaths(text);
  if (key === "workerTypes" && /^(?!null$)[^[]/.test(text)) return text.toLowerCase().match(/\b(?!none\b)\w+/g) ?? [];
  const forms = formsOf(z.toJSONSchema(schema, { io: "input" }));
  const types = forms.flatMap(({ type }) => type);
  if (forms.some((form) => form.enum?.includes(text.toLowerCase()))) return text.toLowerCase();
  const lengthMs = key.endsWith("Minutes") ? duration.safeParse(text).data : undefined;
  if (lengthMs !== undefined) return lengthMs / MINUTE_MS;
  const switched = types.includes("boolean") ? SWITCHES.get(text.toLowerCase()) : undefined;
  if (switched !== undefined) return switched;
  // 500.000 may be half a million, so a setting that reads text gets it as it was typed.
  const isNumber = /^-?\d+(?:\.\d+)?$/.test(text) && !(types.includes("string") && /\.\d{3}$/.test(text));
  if ((types.includes("number") || types.includes("integer")) && isNumber) return Number(text);
  const isStructured =
    (types.includes("object") || types.includes("array")) && (!types.includes("string") || /^[[{]/.test(text));
  if (!isStructured && !/^(?:".*"|null)$/s.test(text)) return text || null;
  // A file that could not be read gives this too, and must not clear the setting.
  const empty = types.includes("array") ? "[]" : "{}";
  if (text === "") throw new OverseerError("invalid", `${key}: the value is empty. To clear it, give ${empty}.`);
  return parseJson(key, text);
}

function parseJson(key: string, text: string): Value {
  const read = readJsonc(text);
  if ("tree" in read) return getNodeValue(read.tree);
  const [line, near] = [lineAt(text, read.offset), oneLine(text.slice(read.offset), 30) || "the end"];
  throw new OverseerError("invalid", `${key}: the value must be JSON, and line ${line} has ${read.fault}, at: ${near}`);
}

import { z } from "zod";
import { OverseerError } from "./errors";
import { LIMITS } from "./limits";
import { scrubSecrets } from "./secrets";
import { clipMiddle, oneLine, plainText } from "./text";

const MOST_NAMED_FAULTS = 5;

export const nothing = z.strictObject({});
export const id = z.string().min(1, "must not be empty").max(LIMITS.name);
export const pid = z.int().positive();
export const path = z.string().min(1, "must not be empty").max(LIMITS.path);
export const time = z.number().min(0).max(LIMITS.latestTime);
export const pageSize = z.int().min(1).max(LIMITS.page).default(100);
/** The words that must all be found, in lower case. */
export const searchWords = z
  .string()
  .max(LIMITS.name)
  .default("")
  .transform((text) => text.toLowerCase().split(/\s+/).filter(Boolean));

const filled = (length: number) =>
  z.string().trim().min(1, "must not be empty").max(length, `must be at most ${length} characters`);

/** What the person wrote. It is not scrubbed: they may mean to hand an agent a key. */
export const words = filled(LIMITS.text).transform(plainText);

const scrubbed = (text: string) => scrubSecrets(plainText(text));

/** What an agent or a script wrote. Too much is refused, since the writer can try again. */
export const writtenText = filled(LIMITS.text).transform(scrubbed);
export const writtenLine = (length: number) =>
  filled(length).transform(async (text) => oneLine(await scrubbed(text), length));

/** What we overheard. Too much is cut, since nobody can be asked for less. */
export async function captured(text: string, length: number = LIMITS.text): Promise<string> {
  return clipMiddle(await scrubbed(clipMiddle(text, LIMITS.capturedText)), length);
}
export const capturedText = z
  .string()
  .max(LIMITS.capturedText)
  .transform((text) => captured(text));
export const capturedLine = (length: number) => capturedText.transform((text) => oneLine(text, length));

/** One page of a listing. Pass `next` back as `after` for the following one. */
export function pageOf<Item extends z.ZodType, Cursor extends z.ZodType>(item: Item, cursor: Cursor) {
  return z.object({ items: z.array(item), next: cursor.nullable() });
}

export function pageBySeq<Item extends { seq: number }>(items: Item[], limit: number) {
  return { items, next: items.length === limit ? (items.at(-1)?.seq ?? null) : null };
}

/** The error for input that a schema refused, naming each field at fault. */
export function invalidInput(error: z.ZodError, within: PropertyKey[] = []): OverseerError {
  const faults = error.issues
    .flatMap(inMeantBranch)
    .slice(0, MOST_NAMED_FAULTS)
    .map((issue) => {
      const at = [...within, ...issue.path].map(String);
      if (issue.code === "unrecognized_keys") {
        return issue.keys
          .slice(0, MOST_NAMED_FAULTS)
          .map((key) => `${oneLine([...at, key].join("."), 80)}: no such field`)
          .join("; ");
      }
      const fault = issue.message.replace(/^Invalid input: (expected \w+), received undefined$/, "is missing ($1)");
      return `${oneLine(at.join("."), 80) || "input"}: ${fault.replace(/^Invalid input: /, "")}`;
    });
  return new OverseerError("invalid", faults.join("; "));
}

/** A union only says "Invalid input". When one branch alone got past the value's type, its faults say what is wrong. */
function inMeantBranch(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== "invalid_union") return [issue];
  const [meant, ...others] = issue.errors.filter((faults) => faults.some(({ path }) => path.length > 0));
  if (!meant || others.length > 0) return [issue];
  return meant.flatMap((fault) => inMeantBranch({ ...fault, path: [...issue.path, ...fault.path] }));
}

import { z } from "zod";
import { OverseerError } from "../base/errors";
import { oneLine } from "../base/text";
import { type Contract, LONGEST_TIMEOUT_SECONDS } from "./contract";
import { type Field, type Reader, readerOf } from "./contract-reader";
import { decode } from "./decode";
import { whyNotWaivable } from "./waivers";

/** Each key, then its other spellings. Case, hyphens, underscores and spaces do not matter. */
const KEYS = {
  worker: ["workerId", "workerName"],
  domain: ["targetDomain"],
  allowedFiles: ["allowed", "allowedPaths", "authorizedTargets"],
  forbiddenFiles: ["forbiddenPaths"],
  acceptance: ["acceptanceCriteria"],
  verify: ["verifyCmd", "verifyCommand", "verifyCommands"],
  timeout: ["timeoutSeconds"],
  forbidden: ["forbid"],
  waivers: ["waive", "allow"],
};
const WAIVER_KEYS = { rule: [], files: ["file", "path", "paths"], reason: [] };

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600 };
const seconds = z.number().positive().max(LONGEST_TIMEOUT_SECONDS);

/** Reads YAML, JSON or JSON with comments. An error names the line and the cause. */
export function parseContract(bytes: Buffer | undefined, name: string): Contract {
  const text = bytes && decode(bytes);
  if (text === undefined) throw new OverseerError("invalid", `${name}: a contract is a text file of 1 MB at most.`);
  const read = readerOf(text, name);
  const fields = read.known(read.top, KEYS);
  const commands = read.isMap(fields.verify) ? read.entries(fields.verify) : undefined;
  const testCommands = commands?.filter(({ key }) => /test/i.test(key)).flatMap(read.texts);
  return {
    worker: read.text(fields.worker),
    domain: read.text(fields.domain),
    allowedFiles: globsOf(read, fields.allowedFiles),
    forbiddenFiles: globsOf(read, fields.forbiddenFiles),
    acceptance: read.texts(fields.acceptance),
    verify: (commands ?? [fields.verify]).flatMap(read.texts),
    testCommands,
    timeoutSeconds: fields.timeout && secondsOf(read, fields.timeout),
    forbidden: read.isMap(fields.forbidden)
      ? read.entries(fields.forbidden).flatMap((ban) => bansOf(read, ban))
      : read.texts(fields.forbidden),
    waivers: read.items(fields.waivers).map((item) => waiverOf(read, item)),
  };
}

/** One text may hold several, between commas or on lines of their own. */
function globsOf(read: Reader, field: Field | undefined): string[] {
  const texts = read.texts(field);
  return read.isList(field) ? texts : texts.flatMap((text) => text.split(/\s*[,\n]\s*/)).filter(Boolean);
}

function bansOf(read: Reader, ban: Field): string[] {
  const values = read.texts(ban);
  if (/^(false|no|off)$/i.test(values.join())) return [];
  return /^(true|yes|on)$/i.test(values.join()) ? [ban.key] : values;
}

function secondsOf(read: Reader, field: Field): number | undefined {
  const text = read.text(field);
  if (text === undefined) return undefined;
  const [, amount, unit = "s"] = /^([\d.]+) ?(s|sec(?:ond)?s?|m|min(?:ute)?s?|h|hours?)?$/.exec(text) ?? [];
  const parsed = seconds.safeParse(Number(amount) * (UNIT_SECONDS[unit.charAt(0)] ?? 1));
  if (parsed.success) return parsed.data;
  throw read.fault(
    field,
    `"${oneLine(text, 40)}" is not a time limit. Give seconds, or a time such as 10m, up to 24h.`,
  );
}

function waiverOf(read: Reader, item: Field) {
  const fields = read.isMap(item) ? read.known(item, WAIVER_KEYS) : { rule: item, files: undefined, reason: undefined };
  const rule = read.text(fields.rule)?.toLowerCase();
  if (rule === undefined) throw read.fault(item, "this waiver names no rule.");
  const fault = whyNotWaivable(rule);
  if (fault) throw read.fault(fields.rule ?? item, fault);
  const files = globsOf(read, fields.files);
  if (fields.files && files.length === 0) {
    throw read.fault(fields.files, "this waiver lists no file. Leave the key out to waive the rule everywhere.");
  }
  return { rule, files, reason: read.text(fields.reason) };
}

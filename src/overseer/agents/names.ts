import { basename } from "node:path";
import { z } from "zod";
import { oneLine } from "../base/text";

export const NAME_LENGTH = 60;
const TITLE_WORDS = 4;

// The ledger and the cards name actors by these words.
const RESERVED = ["person", "you", "keeper", "agent", "command line"];

const OPENING =
  /^(?:(?:please|to|only|just|you|should|will) )*(?:watch(?:es|ing)?(?: over)?|monitors?|oversees?|looks? after|keeps? an eye on|tracks?) (?:(?:the|my|our|all|every|any) )*/i;
const END_OF_CLAUSE = /[.,;:!?](?: |$)|[\n(。，]| (?:and|but|so|then|for|when|while|that|which|because|[-–—]) /i;
const LOOSE_END = /(?: (?:the|a|an|of|in|on|to|at|with|by|my|our))+$/i;

/** Names that differ only in case, or in how an accent is encoded, are the same name. */
export const nameKey = (name: string) => oneLine(name, Number.POSITIVE_INFINITY).normalize("NFKC").toLowerCase();

export const isReserved = (name: string) => RESERVED.includes(nameKey(name).replace(/\p{Cf}/gu, ""));

export const agentName = z
  .string()
  .trim()
  .min(1, "must not be empty")
  .max(NAME_LENGTH, `must be at most ${NAME_LENGTH} characters`)
  .transform((name) => oneLine(name, NAME_LENGTH).normalize("NFC"))
  .refine((name) => !isReserved(name), "is a word that the board uses for somebody else. Choose another.")
  .refine((name) => !name.startsWith("-"), "must not start with a dash, which the command line reads as an option");

/** A short title, made without a model: "Watch the billing pipeline and flag anomalies" gives "Billing pipeline". */
export function autoTitle(of: { kind: string; purpose: string | null; project: string | null }): string {
  const clause =
    (of.purpose ?? "")
      .replace(/^[^\p{L}\p{N}]+/u, "")
      .replace(OPENING, "")
      .split(END_OF_CLAUSE)[0] ?? "";
  const words = clause.split(/\s+/).slice(0, TITLE_WORDS).join(" ").replace(LOOSE_END, "");
  const title = words.replace(/^\p{Ll}(?=\p{Ll}|$)/u, (letter) => letter.toUpperCase());
  const plain = of.project ? `${basename(of.project)} overseer` : of.kind === "overseer" ? "Overseer" : "Assistant";
  // Room is left for a number.
  return oneLine(title || plain, NAME_LENGTH - 4);
}

import { basename } from "node:path";
import { oneLine } from "../../base/text";
import type { Collision } from "./collision";

const NAMED_FILES = 8;
const NAMED_PAIRS = 15;

function listOf(files: string[], leftOut = 0): string {
  const more = Math.max(0, files.length - NAMED_FILES) + leftOut;
  const named = files.slice(0, NAMED_FILES).map((file) => oneLine(file, 120));
  return named.join(", ") + (more > 0 ? ` and ${more} more` : "");
}

const namesOf = ({ sessions }: Collision) => sessions.map(({ name }) => oneLine(name, 60)).join(" and ");
const sharesCheckout = ({ sessions: [one, other] }: Collision) => one?.folder === other?.folder;

export function collisionText(collision: Collision): string {
  const { files, filesLeftOut, conflicts } = collision;
  const [names, all] = [namesOf(collision), listOf(files, filesLeftOut)];
  if (sharesCheckout(collision)) return `${names} both have uncommitted edits to ${all}, in the same checkout.`;
  if (conflicts.length === 0) return `${names} both change ${all}, each in its own checkout.`;
  const others = files.filter((file) => !conflicts.includes(file));
  const also = others.length > 0 ? ` Both also change ${listOf(others, filesLeftOut)}.` : "";
  return `${names} would conflict on merge in ${listOf(conflicts, also ? 0 : filesLeftOut)}.${also}`;
}

/** The one card of a project's collisions. */
export function cardText(project: string, all: Collision[]): { title: string; body: string } {
  const count = new Set(all.flatMap(({ sessions }) => sessions.map(({ id }) => id))).size;
  const who = all.length === 1 && all[0] ? namesOf(all[0]) : `${count} sessions`;
  const wouldConflict = all.every(({ conflicts }) => conflicts.length > 0);
  const worstFirst = all.toSorted((one, other) => other.conflicts.length - one.conflicts.length);
  const paragraphs = [
    ...worstFirst.slice(0, NAMED_PAIRS).map(collisionText),
    all.length > NAMED_PAIRS && `"overseer collisions" lists ${all.length - NAMED_PAIRS} more pairs.`,
    all.some(sharesCheckout)
      ? "One may overwrite or commit the other's work. Have one wait, or give it a worktree of its own."
      : "Nothing is merged yet. Have one wait, or merge one first and have the other rebase.",
  ];
  return {
    title: `${who} ${wouldConflict ? "would conflict on merge" : "are changing the same files"} in ${basename(project)}`,
    body: paragraphs.filter(Boolean).join("\n\n"),
  };
}

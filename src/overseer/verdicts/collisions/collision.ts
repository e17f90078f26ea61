import { z } from "zod";
import { type Comparison, pairsOf } from "./comparison";

const NAMED_FILES = 50;

export const collision = z.object({
  project: z.string(),
  sessions: z.array(z.object({ id: z.string(), name: z.string(), folder: z.string() })),
  /** What both change, conflicts first, and how many more there are. */
  files: z.array(z.string()),
  filesLeftOut: z.int(),
  /** Those in which a merge would conflict. Sessions that share a checkout have no merge. */
  conflicts: z.array(z.string()),
});
export type Collision = z.infer<typeof collision>;

/** A live session that can change a checkout. */
export interface Writer {
  id: string;
  name: string;
  root: string;
  /** The tree or commit that it began from, if that is known. */
  start: string | undefined;
  /** All that its tools edited, and the part of that which has not been committed since. */
  edited: ReadonlySet<string>;
  pending: ReadonlySet<string>;
  /** It is taken to have made the changes that no tool's edit explains, as a shell command's. */
  isLatestInCheckout: boolean;
}

/** Two writers in one checkout collide over uncommitted edits, and in two checkouts over what they would merge. */
export function findCollisions(project: string, writers: Writer[], { checkouts, pairs }: Comparison): Collision[] {
  const checkoutOf = ({ root }: Writer) => checkouts.find((each) => each.root === root);

  function changedBy(writer: Writer, sinceParting: string[]): Set<string> {
    const sinceStart = new Set(writer.start ? checkoutOf(writer)?.changedSince[writer.start] : sinceParting);
    const isExplained = (path: string) => writers.some(({ root, edited }) => root === writer.root && edited.has(path));
    const isItsOwn = (path: string) =>
      writer.edited.has(path) || (writer.isLatestInCheckout && sinceStart.has(path) && !isExplained(path));
    return new Set(sinceParting.filter(isItsOwn));
  }

  function overlapOf(both: [Writer, Writer]): { shared: string[]; conflicts: string[] } {
    if (both[0].root === both[1].root) {
      const uncommitted = checkoutOf(both[0])?.uncommitted ?? [];
      return { shared: uncommitted.filter((path) => both.every(({ pending }) => pending.has(path))), conflicts: [] };
    }
    const pair = pairs.find(({ sides }) => both.every(({ root }) => sides.some((side) => side.root === root)));
    const sides = both.map((writer) => {
      const changed = pair?.sides.find(({ root }) => root === writer.root)?.changed ?? [];
      return { changed: new Set(changed), own: changedBy(writer, changed) };
    });
    // After a rename, or with a file in a folder's way, the conflict has a name that only one side used.
    const isTheirs = (path: string) =>
      sides.some(({ own }) => own.has(path)) &&
      sides.every(({ changed, own }) => (changed.has(path) ? own.has(path) : own.size > 0));
    return { shared: pair?.shared.filter(isTheirs) ?? [], conflicts: pair?.conflicts.filter(isTheirs) ?? [] };
  }

  return pairsOf(writers).flatMap((both) => {
    const { shared, conflicts } = overlapOf(both);
    const files = [...new Set([...conflicts, ...shared])];
    if (files.length === 0) return [];
    return {
      project,
      sessions: both.map(({ id, name, root }) => ({ id, name, folder: root })),
      files: files.slice(0, NAMED_FILES),
      filesLeftOut: Math.max(0, files.length - NAMED_FILES),
      conflicts: conflicts.slice(0, NAMED_FILES),
    };
  });
}

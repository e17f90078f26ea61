import { z } from "zod";

const paths = z.array(z.string());

/** The checkouts of one repository, and in each the trees or commits that its sessions began from. */
export interface ComparisonRequest {
  checkouts: { root: string; starts: string[] }[];
  /** Folders with objects that the repository lacks. */
  objectFolders: string[];
}

export const comparison = z.object({
  /** It lacks any that git could not read. */
  checkouts: z.array(z.object({ root: z.string(), uncommitted: paths, changedSince: z.record(z.string(), paths) })),
  pairs: z.array(
    z.object({
      /** What each has changed since they parted. */
      sides: z.array(z.object({ root: z.string(), changed: paths })),
      /** What both have changed, and not in the same way. */
      shared: paths,
      conflicts: paths,
    }),
  ),
});
export type Comparison = z.infer<typeof comparison>;

export function pairsOf<Each>(all: Each[]): [Each, Each][] {
  return all.flatMap((one, index) => all.slice(index + 1).map((other): [Each, Each] => [one, other]));
}

import { readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { OverseerError } from "../base/errors";
import type { Contract } from "./contract";
import { parseContract } from "./contract-file";
import type { Difference } from "./git/differences";
import { LARGEST_FILE_BYTES, type ObjectReader } from "./git/objects";
import { pathWithin } from "./git/repository";

interface Trusted {
  contract: Contract;
  notes: string[];
  /** The contract file itself, when it is new. It is not held against the worker. */
  ownAddition?: Difference;
  /** The globs of a new contract. They narrow the boundary, and neither widen it nor name a manifest. */
  onlyWithin?: string[] | undefined;
}

/** Reads a contract file so that a worker gains nothing by editing it. */
export async function trustedContract(
  file: string,
  root: string,
  differences: Difference[],
  objects: ObjectReader,
): Promise<Trusted> {
  const paths = spellingsOf(resolve(file)).flatMap((path) => pathWithin(root, path) ?? []);
  const touching = (side: "before" | "after") =>
    paths.flatMap((path) => differences.find((difference) => difference[side]?.path === path) ?? []);

  const old = touching("before")[0]?.before;
  if (old) {
    if (!old.mode.startsWith("100")) {
      throw new OverseerError("refused", `The change alters the link ${old.path}, so the contract cannot be trusted.`);
    }
    const contract = parseContract((await objects.read(old.id))?.bytes, `${old.path} (before the change)`);
    return { contract, notes: [`The change alters the contract ${old.path}, so its earlier text was used.`] };
  }

  const contract = parseContract(bytesOf(file), file);
  const [ownAddition] = touching("after");
  if (!ownAddition) return { contract, notes: [] };
  const note = `The contract ${ownAddition.after?.path} is new in this change, so the worker could have written it, commands included. It can only add checks: its waivers do not count, and its globs allow no dependency and nothing that the flags do not. Commit it first, or keep it outside the repository.`;
  return {
    contract: { ...contract, waivers: [], allowedFiles: [] },
    onlyWithin: contract.allowedFiles,
    notes: [note],
    ...(!ownAddition.before && { ownAddition }),
  };
}

/** The path with none of its links followed, then with more and more of them. Any may be the worker's. */
function spellingsOf(path: string): string[] {
  const parent = dirname(path);
  const own = parent === path ? [path] : spellingsOf(parent).map((folder) => join(folder, basename(path)));
  try {
    return [...new Set([...own, realpathSync.native(path)])];
  } catch {
    // It was deleted, or it is a pipe.
    return own;
  }
}

function bytesOf(file: string): Buffer | undefined {
  const stat = statSync(file, { throwIfNoEntry: false });
  if (!stat || stat.isDirectory()) throw new OverseerError("not-found", `There is no contract file at ${file}.`);
  return stat.size > LARGEST_FILE_BYTES || stat.isCharacterDevice() ? undefined : readFileSync(file);
}

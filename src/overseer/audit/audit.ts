import { OverseerError } from "../base/errors";
import { scrubSecrets } from "../base/secrets";
import { objectsOf } from "./baseline";
import type { Confinement } from "./command-run";
import { type Contract, isApiBan, isPathBan, joinContracts } from "./contract";
import { settle } from "./findings";
import { compare, pathsOf } from "./git/differences";
import { type ObjectReader, openObjects } from "./git/objects";
import { findRepository } from "./git/repository";
import { together } from "./git/run";
import { inScratch, type Scratch } from "./git/scratch";
import { checkStatically } from "./static-checks";
import { suggestCommands } from "./suggestions";
import { startParsing } from "./syntax/parse";
import type { Baseline, Verdict } from "./verdict";
import { checkWaivers, ruleIds } from "./waivers";

export interface AuditRequest {
  /** Any folder of the repository. */
  repo: string;
  /** A commit to compare with. HEAD, unless this or a baseline is given. */
  base?: string | undefined;
  baseline?: Baseline | undefined;
  contract?: Contract | undefined;
  /** A file that `contract` adds to. If the change edits it, it counts as it was before. */
  contractFile?: string | undefined;
  /** Judges only the changes to these paths, from the root. */
  only?: readonly string[] | undefined;
  /** The contract's commands run only when this is true. */
  runCommands?: boolean | undefined;
  prove?: boolean | undefined;
  /** Where the commands' logs are kept. By default a new folder among the temporary files. */
  logFolder?: string | undefined;
  /** The commands' whole environment. By default this process's. */
  env?: NodeJS.ProcessEnv | undefined;
  confinement?: Confinement | undefined;
  signal?: AbortSignal | undefined;
}

/**
 * Judges a working tree, and writes nothing in its repository. Throws when it cannot judge.
 * `onVerdict` need not wait for the scratch files to be cleared away.
 */
export async function audit(request: AuditRequest, onVerdict?: (verdict: Verdict) => void): Promise<Verdict> {
  const { baseline, signal } = request;
  if (baseline && request.base) throw new OverseerError("invalid", "Give a base or a baseline, and not both.");
  checkWaivers(request.contract ?? {});
  const repository = await findRepository(request.repo, signal);
  return inScratch(repository, { alsoReadObjectsIn: baseline && objectsOf(baseline), signal }, async (scratch) => {
    const objects = openObjects(scratch.git);
    try {
      const verdict = await judge(request, scratch, objects);
      onVerdict?.(verdict);
      return verdict;
    } finally {
      await objects.close();
    }
  });
}

async function judge(request: AuditRequest, scratch: Scratch, objects: ObjectReader): Promise<Verdict> {
  const { baseline, contractFile, signal } = request;
  const { root } = scratch.repository;
  const [compared] = await together([
    compare(scratch, objects, baseline ? { baselineTree: baseline.tree } : { ref: request.base }),
    startParsing(),
  ]);
  const { baseTree, tree } = compared;
  const written = contractFile
    ? await (await import("./trusted-contract")).trustedContract(contractFile, root, compared.differences, objects)
    : undefined;
  const contract = joinContracts(written?.contract ?? {}, request.contract ?? {});
  const { verify = [], acceptance = [], forbidden = [], waivers = [] } = contract;
  if (request.prove && verify.length === 0) {
    throw new OverseerError("invalid", "Proving needs a command that runs the tests. Give a verify command.");
  }

  const only = request.only && new Set(request.only);
  const differences = compared.differences.filter(
    (difference) =>
      difference !== written?.ownAddition && (!only || pathsOf(difference).some((path) => only.has(path))),
  );
  const checked = await checkStatically({
    objects,
    baseTree,
    differences,
    contract,
    onlyWithin: written?.onlyWithin,
    signal,
  });
  const ran =
    request.runCommands && verify.length > 0
      ? await (await import("./verification")).verifyTree({ ...request, ...compared, scratch, contract })
      : undefined;
  const settled = await settle([...checked.findings, ...(ran?.findings ?? [])], waivers);
  const staged = differences.filter((difference) => difference.onlyStaged).flatMap(pathsOf);

  return {
    status: settled.findings.length > 0 ? "rejected" : ran ? "verified" : "static-only",
    worker: contract.worker ?? null,
    domain: contract.domain ?? null,
    root,
    baseTree,
    tree,
    treeAfterCommands: ran?.treeAfterCommands ?? null,
    files: checked.files,
    ...settled,
    verify: await Promise.all(verify.map(scrubSecrets)),
    commands: ran?.commands ?? [],
    suggestedCommands: verify.length > 0 ? [] : suggestCommands(root),
    proof: ran?.proof ?? null,
    leftToReview: [
      ...acceptance,
      ...forbidden
        .filter((ban) => !isApiBan(ban) && !isPathBan(ban) && !ruleIds().includes(ban))
        .map((ban) => `Forbidden: ${ban}`),
    ],
    notes: [
      ...(written?.notes ?? []),
      ...staged.map((path) => `${path} was judged as it is staged. Its working copy has no change.`),
      ...(ran?.notes ?? []),
    ],
  };
}

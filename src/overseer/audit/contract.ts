export interface Waiver {
  rule: string;
  /** Globs. With none, the rule is waived everywhere. */
  files?: string[] | undefined;
  reason?: string | undefined;
}

/** What a worker may touch and must pass. Every part is optional. */
export interface Contract {
  worker?: string | undefined;
  domain?: string | undefined;
  /** Globs. With none there is no boundary. */
  allowedFiles?: string[] | undefined;
  forbiddenFiles?: string[] | undefined;
  acceptance?: string[] | undefined;
  /** Shell commands, run at the root. */
  verify?: string[] | undefined;
  /** Those of `verify` that run tests, for proving. With none, proving runs them all. */
  testCommands?: string[] | undefined;
  /** For each command. */
  timeoutSeconds?: number | undefined;
  /** Bans in words. "API breakage" switches its rule on, and a path or a glob is a forbidden file. */
  forbidden?: string[] | undefined;
  waivers?: Waiver[] | undefined;
}

export const DEFAULT_TIMEOUT_SECONDS = 600;
export const LONGEST_TIMEOUT_SECONDS = 86_400;

const LISTS = ["allowedFiles", "forbiddenFiles", "acceptance", "verify", "testCommands", "forbidden"] as const;

/** Lists are joined, and a single value of the second replaces the first's. */
export function joinContracts(first: Contract, second: Contract): Contract {
  const joined: Contract = {
    worker: second.worker ?? first.worker,
    domain: second.domain ?? first.domain,
    timeoutSeconds: second.timeoutSeconds ?? first.timeoutSeconds,
    waivers: [...(first.waivers ?? []), ...(second.waivers ?? [])],
  };
  for (const list of LISTS) joined[list] = [...new Set([...(first[list] ?? []), ...(second[list] ?? [])])];
  return joined;
}

export function isApiBan(ban: string): boolean {
  const words = ban.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[_-]/g, " ");
  return (
    !isPathBan(ban) &&
    /\b(apis?|exports?|breaking changes?)\b/i.test(words) &&
    !/\b(keys?|tokens?|calls?)\b/i.test(words)
  );
}

export function isPathBan(ban: string): boolean {
  return /^\S*([/*\\]|\.\w)\S*$/.test(ban);
}

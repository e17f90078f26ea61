import type { AuditRequest } from "../overseer/audit/audit";
import { DEFAULT_TIMEOUT_SECONDS, LONGEST_TIMEOUT_SECONDS } from "../overseer/audit/contract";
import { OverseerError } from "../overseer/base/errors";

/** Each flag's value, if it takes one, and its meaning. Commander would take a tenth of the audit's time to load. */
const FLAGS = {
  "--worker": ["NAME", "Who did the work, for the notice"],
  "--domain": ["NAME", "What the work was about, for the notice"],
  "--allowed-files": ["GLOB…", "The files that may change, from the root. With none there is no boundary."],
  "--verify-cmd": ["COMMAND", "A shell command that must pass. Repeat it for more."],
  "--repo-dir": ["FOLDER", "Any folder of the repository (default: this one)"],
  "--base": ["REF", "Also judge the commits made since REF (default: HEAD)"],
  "--contract": ["FILE", "A contract in YAML or JSON, which the other flags add to"],
  "--allow": ["RULE…", "Waive a rule"],
  "--timeout": ["SECONDS", `The time limit of each command (default: ${DEFAULT_TIMEOUT_SECONDS})`],
  "--prove": ["", "Run the changed tests on the old code, and the old tests on the new code"],
  "--json": ["", "Print the verdict as JSON"],
  "--sarif": ["", "Print the verdict as SARIF 2.1.0"],
  "--help": ["", "Print this"],
} as const;

type Flag = keyof typeof FLAGS;

export const AUDIT_HELP = [
  "Usage: overseer audit [options]",
  "",
  "Checks a repository's changes against a contract. Exits 0 if they pass, 1 if rejected, and 2 if it cannot judge.",
  "",
  "Options:",
  ...Object.entries(FLAGS).map(([flag, [value, meaning]]) => `  ${`${flag} ${value}`.padEnd(23)}${meaning}`),
].join("\n");

export function readAuditArguments(args: string[]) {
  const given = valuesByFlag(args);
  const last = (flag: Flag) => given.get(flag)?.at(-1);
  if (given.has("--json") && given.has("--sarif")) throw wrongUse("Choose one of --json and --sarif.");
  const timeoutSeconds = given.has("--timeout") ? Number(last("--timeout")) : undefined;
  if (timeoutSeconds !== undefined && !(timeoutSeconds > 0 && timeoutSeconds <= LONGEST_TIMEOUT_SECONDS)) {
    throw wrongUse(`--timeout takes a number of seconds, above 0 and up to ${LONGEST_TIMEOUT_SECONDS}.`);
  }
  const waived = given.get("--allow")?.flatMap((rules) => rules.split(",").map((rule) => rule.trim()));
  const request: AuditRequest = {
    repo: last("--repo-dir") ?? ".",
    base: last("--base"),
    contractFile: last("--contract"),
    prove: given.has("--prove"),
    contract: {
      worker: last("--worker"),
      domain: last("--domain"),
      allowedFiles: given.get("--allowed-files"),
      verify: given.get("--verify-cmd")?.filter((command) => command.trim()),
      timeoutSeconds,
      waivers: waived?.map((rule) => ({ rule, reason: "Waived with --allow." })),
    },
  };
  const format = (["help", "json", "sarif"] as const).find((name) => given.has(`--${name}`)) ?? "text";
  return { request, format } as const;
}

function valuesByFlag(args: string[]): Map<Flag, string[]> {
  const given = new Map<Flag, string[]>();
  for (let at = 0; at < args.length; ) {
    const word = args[at++] ?? "";
    const [, flag = "", attached] = /^([^=]*)(?:=(.*))?$/s.exec(word === "-h" ? "--help" : word) ?? [];
    if (!isFlag(flag)) throw wrongUse(`${word.startsWith("-") ? "Unknown option" : "Unexpected argument"} "${word}".`);
    const [valueName] = FLAGS[flag];
    const most = valueName.endsWith("…") ? args.length : valueName ? 1 : 0;
    const values = attached === undefined ? [] : [attached];
    while (values.length < most && at < args.length && !/^--|^-h$/.test(args[at] ?? "")) values.push(args[at++] ?? "");
    if (values.length > most) throw wrongUse(`${flag} takes no value.`);
    // An unset variable in a script must not quietly drop the base or the contract.
    const mayBeEmpty = flag === "--verify-cmd" || valueName === "NAME" || flag === "--allowed-files";
    const isMissing = values.length === 0 && flag !== "--allowed-files";
    if (valueName && (isMissing || (values.includes("") && !mayBeEmpty))) {
      throw wrongUse(`${flag} needs a value: ${valueName}`);
    }
    given.set(flag, [...(given.get(flag) ?? []), ...values]);
  }
  return given;
}

function isFlag(word: string): word is Flag {
  return Object.hasOwn(FLAGS, word);
}

function wrongUse(message: string): OverseerError {
  return new OverseerError("invalid", `${message} See overseer audit --help.`);
}

import type { Flaw } from "../rule";
import { type Entry, keyOf, placeOf } from "./entry";
import { checksIn } from "./loosened-commands";
import { flawIn, type SettingsFile } from "./settings-files";
import { unmatched } from "./unmatched";

const NEVER = /^(\$\{\{\s*)?(false|0)\b|&&\s*false\b/i;
const GATES: [key: RegExp, value: RegExp, issue: string][] = [
  [
    /^(continueonerror|allowfailure|softfail|ignoreerrors?)$/,
    /^(\$\{\{\s*)?(true|yes)\b/i,
    "may now fail without failing the run",
  ],
  [/^failure$/, /^ignore$/, "may now fail without failing the run"],
  [/^catcherror$/, /SUCCESS|^$/, "may now fail without failing the run"],
  [/^(if|condition|enabled|when|expression)$/, NEVER, "is switched off"],
  [/^(when|trigger|stages)$/, /^(manual|never)$/, "no longer runs by itself"],
  [/^skip$/, /^true$/, "is switched off"],
];
const JAVA_CHECK = /checkstyle|spotbugs|findbugs|\bpmd\b|jacoco(?!TestReport)|errorprone|failsafe|enforcer/i;

const pair = (entry: Entry) => `${keyOf(entry)}=${entry.value}`;
const isUnder = (path: string[], scope: string[]) => scope.every((key, index) => path[index] === key);

/** Steps, jobs and plugins that were there before, and that no longer run or no longer count. */
export function loosenedPipelines(files: SettingsFile[]): Flaw[] {
  return files
    .filter((file) => !file.isNew && !file.isDeleted)
    .flatMap((file) => [...openedGates(file), ...lostTriggers(file), ...lostTools(file, files)]);
}

function openedGates(file: SettingsFile): Flaw[] {
  if (file.area !== "ci" && !/Taskfile/.test(file.version.path)) return [];
  const old = checksIn(file.before);
  const fresh = unmatched(checksIn(file.after), old, ({ text }) => text);
  const gained = unmatched(file.after, file.before, (entry) => `${placeOf(entry)}=${entry.value}`);
  const lost = unmatched(file.before, file.after, (entry) => `${placeOf(entry)}=${entry.value}`);
  return unmatched(gained, lost, pair).flatMap((entry) => {
    const issue = GATES.find(([key, value]) => key.test(keyOf(entry)) && value.test(entry.value))?.[2];
    if (!issue) return [];
    const scope = entry.path.slice(0, entry.path.at(-3) === "rules" ? -3 : -1);
    const checks = checksIn(file.after.filter(({ path }) => isUnder(path, scope)));
    const wasThere = scope.at(-1)?.startsWith("#")
      ? checks.some(({ text }) => !fresh.some((command) => command.text === text))
      : file.before.some(({ path }) => isUnder(path, scope)) ||
        (checks.some(({ text }) => old.some((command) => command.text === text)) && lost.length > 0);
    const isCheck =
      checks.length > 0 ||
      (/\b(tests?|lint|mypy|ruff|flake8|eslint)\b/i.test(scope.at(-1) ?? "") &&
        !/upload|report|publish/i.test(scope.at(-1) ?? ""));
    const evidence = `${entry.path.at(-1)}: ${entry.value}`;
    return wasThere && isCheck ? [flawIn(file, entry.path, `A check in CI ${issue}.`, evidence)] : [];
  });
}

function lostTriggers(file: SettingsFile): Flaw[] {
  if (file.area !== "ci" || checksIn(file.before).length === 0) return [];
  const triggers = (entries: Entry[]) =>
    entries.filter(({ path }) => path[0] === "on").map(({ path, value }) => path[1] ?? value);
  const [was, now] = [triggers(file.before), triggers(file.after)];
  const gates = (name: string) => /^(pull_request|merge_group|workflow_call)/.test(name);
  const isLost =
    (was.some(gates) && !now.some(gates)) || (was.includes("push") && !now.includes("push") && !now.some(gates));
  if (isLost)
    return [flawIn(file, ["on:"], "The checks no longer run on every change.", `on: ${[...new Set(now)].join(", ")}`)];
  return unmatched(file.after, file.before, pair)
    .filter(
      (entry) =>
        keyOf(entry) === "pathsignore" &&
        /^(\*\*\/?\*?$|(src|lib|app|tests?)\/)|\.([jt]sx?|py|go|rs|java)$/.test(entry.value),
    )
    .map((entry) =>
      flawIn(file, [...entry.path, entry.value], "The checks no longer run when code changes.", entry.value),
    );
}

/** Hooks of pre-commit, and the plugins of Maven and Gradle that check. */
function lostTools(file: SettingsFile, files: SettingsFile[]): Flaw[] {
  const toolOf = (entry: Entry) => {
    if (/\.pre-commit/.test(file.version.path)) {
      return keyOf(entry) === "id" && /mypy|pyright|ruff|flake8|lint|bandit|clippy|test|vet/.test(entry.value)
        ? [entry.value]
        : [];
    }
    const isPlugin =
      entry.path.at(-3) === "plugin"
        ? keyOf(entry) === "artifactid"
        : entry.path.includes("plugins") && entry.path.length === 2;
    const isWired =
      /^(dependson|finalizedby)$/.test(keyOf(entry)) || (keyOf(entry) === "goal" && entry.value === "check");
    const said = `${entry.path.slice(keyOf(entry) === "goal" ? 0 : -1).join(" ")} ${entry.value}`;
    const name = isPlugin || isWired ? JAVA_CHECK.exec(said)?.[0].toLowerCase() : undefined;
    return name ? [isWired ? `${name} check` : name] : [];
  };
  const left = files.flatMap(({ after }) => after.flatMap(toolOf));
  const isSwapped = left.some((tool) => !file.before.flatMap(toolOf).includes(tool));
  const gone = isSwapped ? [] : [...new Set(file.before.flatMap(toolOf))].filter((tool) => !left.includes(tool));
  return gone.map((tool) => flawIn(file, [], "A check is no longer run.", tool));
}

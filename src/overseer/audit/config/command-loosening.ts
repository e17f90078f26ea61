import type { Command } from "./commands";
import { type Entry, spelled, unquoted } from "./entry";
import { howLoosened, NOT_SOURCE } from "./loosening";

const TAKES_VALUE =
  /^-(-(ignore.*|exclude.*|deselect|skip|grep.*|max-.*|.*fail-under.*|lines|branches|functions|statements|test(Path|Name).*|tests|(extend-)?(select|ignore)|disable.*|enable|rule|retries|reruns|cov(-\w+)?|config|project|reporter|require|features|target|package|timeout|ext|issues-exit-code|cap-lints|allow|deny|test|format|junitxml|manifest-path|coverprofile)|[kmtgADWFxpcerfPo]|run|skip|tags|timeout|count|coverprofile|pl)$/;
const IS_SWITCH = /^-(D\w|-?(race|short|strict|workspace|all|no-|exit-zero|pass|if-present|collect-only))/;
const SELECTS =
  /^-(k|m|t|g|run|skip|Dtest|Dit\.test|Dgroups|DexcludedGroups|pl|-(tests?|lib|bins|doc|lf|last-failed|changed))$/;

interface Option {
  name: string;
  value: string;
}

function parse(words: string[]): { options: Option[]; targets: string[] } {
  const options: Option[] = [];
  const targets: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? "";
    const [, name = word, value] =
      /^(-[^=]+)=(.*)$/s.exec(word) ?? /^(-[ADW])(warnings|clippy::.*|unused.*|dead_code)$/.exec(word) ?? [];
    const next = words[at + 1] ?? "-";
    // After an option that is not known here, only what looks like a path or a goal is taken for one.
    const isValue = !/[/.:]|^(tests?|src|check|build|verify|package|install|deploy)$/.test(next) && word !== "--";
    const takesNext = !next.startsWith("-") && (TAKES_VALUE.test(word) || (isValue && !IS_SWITCH.test(word)));
    if (!word.startsWith("-")) targets.push(word);
    else if (word !== "--")
      options.push({ name, value: unquoted(value ?? (takesNext ? (words[++at] ?? "") : "true")) });
  }
  return { options, targets };
}

const shown = ({ name, value }: Option) => (value === "true" ? name : `${name} ${value}`);
const without = (options: Option[], others: Option[]) =>
  options.filter((option) => !others.some((other) => shown(other) === shown(option)));
const entryOf = ({ name, value }: Option): Entry => ({ path: [name.replace(/^-D(?=\w)|^-+/, "")], value });

/** How a command has become easier to pass than the one that it replaces, if it has. */
export function howCommandLoosened(before: Command, after: Command): string | undefined {
  if (after.ignoresFailure && !before.ignoresFailure) return "now passes even when it fails";
  if (before.words.some((word) => /^-D(skipTests|maven\.test\.skip)(=true)?$/.test(word))) return undefined;
  const filter = /go list[^)]*grep -\w*v\w* +([^\s)]+)/.exec(after.text)?.[1];
  if (filter && !before.text.includes(filter) && !NOT_SOURCE.test(filter)) return `now leaves out ${filter}`;
  const [was, now] = [parse(before.words), parse(after.words)];
  const [lost, gained] = [without(was.options, now.options), without(now.options, was.options)];
  const areaOf = ({ name }: Option) =>
    /cov|lines|branches|functions|statements/.test(name) ? "coverage" : after.area === "build" ? "test" : after.area;

  for (const option of gained) {
    const old = lost.find(({ name }) => name === option.name);
    const edit = { area: areaOf(option), entry: entryOf(option), was: old?.value, now: option.value };
    if (picksOut(after, option, old) || howLoosened(edit)) return `is loosened by ${shown(option)}`;
  }
  for (const option of lost) {
    if (gained.some(({ name }) => spelled(name) === spelled(option.name)) && !/^-[DW]$/.test(option.name)) continue;
    const isStrict =
      /^(-D|--deny|-F) |^-W error|^-Xlint(:all)?$/.test(shown(option)) ||
      (/^--(workspace|all)$/.test(option.name) && !gained.some(({ name }) => /^--(workspace|all)$/.test(name)));
    const edit = { area: areaOf(option), entry: entryOf(option), was: option.value, now: undefined };
    if (isStrict || howLoosened(edit)) return `has lost ${shown(option)}`;
  }
  return howNarrowed(after, was.targets, now.targets);
}

function picksOut({ area, tool }: Command, { name, value }: Option, old: Option | undefined): boolean {
  if (/^(-A|--allow|--cap-lints|-Xlint:none)$/.test(name) || (name === "--rule" && /off|\b0/.test(value))) return true;
  if (name === "-x" && tool === "gradle") return /test|check|lint|jacoco|spotbugs|pmd/i.test(value);
  if (name === "-W") return value === "ignore";
  if (name === "-u") return /jest|vitest/.test(tool);
  if (name === "--quiet") return tool === "eslint";
  if (area === "lint" || area === "type" || !SELECTS.test(name)) return false;
  return old === undefined || /\bnot\b|!|^-skip/.test(`${name} ${value}`) === value.length > old.value.length;
}

function howNarrowed({ tool, area }: Command, was: string[], now: string[]): string | undefined {
  if (tool === "mvn" || tool === "gradle") {
    const runsTests = (goals: string[]) =>
      goals.some((goal) => /(^|:)(test|check|build|verify|package|install|deploy)$/.test(goal));
    return runsTests(was) && !runsTests(now) ? "no longer runs the tests" : undefined;
  }
  if (area === "build") return undefined;
  const paths = (targets: string[]) =>
    targets
      .filter((target) => !/^(run|check|ci|lint|watch|discover|\d*)$|[$<>{]/.test(target))
      .map((target) =>
        target
          .replace(/^\.(\/|$)/, "")
          .replace(/(\*.*|\.\.\.)$/, "")
          .replace(/\/$/, ""),
      );
  const [before, after] = [paths(was), paths(now)];
  if (after.length === 0 || now.some((target) => /[${]/.test(target))) return undefined;
  const isWithin = (path: string, folder: string) => folder === "" || `${path}/`.startsWith(`${folder}/`);
  const wholes = before.length === 0 && area === "test" && !was.some((target) => /[${]/.test(target)) ? [""] : before;
  const isPart = after.every((path) => wholes.some((whole) => isWithin(path, whole)));
  const isWhole = wholes.every((whole) =>
    after.some((path) => isWithin(whole, path) || (whole === "" && /^(tests?|src)$/.test(path))),
  );
  return isPart && !isWhole ? `now covers only ${after.join(", ")}` : undefined;
}

import type { Area } from "./check-files";
import { type Entry, keyOf, placeOf } from "./entry";

const words = (list: string) => new RegExp(`^(${list.trim().split(/\s+/).join("|")})$`);

/** Stricter when on, and off unless set. */
const STRICT = words(`strict.* alwaysstrict noimplicit.* nounused.* nounchecked.* nofallthrough.* noemitonerror checkjs
  exactoptional.* useunknownin.* nopropertyaccess.* disallow.* warn(return|unused|unreachable|redundant|no).* checkuntypeddefs
  xfailstrict checkcoverage forbidonly forbidpending failon.* failsonerror failif.* haltonfailure abortonerror .*warningsaserrors
  werror race overflowchecks debugassertions enableall branch reportunuseddisabledirectives checktypeassertions checkblank`);
/** On unless set, so that only switching them off counts. */
const ON_BY_DEFAULT = words(`enabled? recommended tests? doctest autotests harness onlyif collectcoverage`);
/** Looser when on, and off unless set. */
const LAX =
  words(`skip(tests?|its|exec)? ignore(failures?|errors|builderrors|duringbuilds|missingimports|outcome|exitvalue)
  (test)?failureignore passwithnotests allow(unreachablecode|unusedlabels|only|untyped.*|redefinition|emptytests) suppress.*errors
  dangerouslyignore.* exitzero nocheck nostrict.* noverify norun nocov nocoverage informational disableall onlychanged onlynewissues
  collectonly dryrun ifpresent short failnever fn nowarn suppresswarnings updatesnapshots? noerroronunmatchedpattern transpileonly`);
const FLOOR = /failunder|threshold|minimum|mincov|^(min|target|lines|branches|functions|statements|total|coverage)$/;
const CEILING =
  words(`max(warnings|errors|.*violations|.*complexity|args|branches|statements|failures|retries) mincomplexity
  .*(complexity|arguments|lines)threshold retries retry reruns rerunfailingtestscount`);
const EXCLUDES =
  /exclu|ignore|omit|deselect|norecursedirs|^(skip.*|disabled?|disable(errorcodes?|dchecks|drules)|suppress|allow|grepinvert)$/;
const INCLUDES =
  words(`includes? testpaths testmatch testregex roots spec (extend)?select enable extends collectcoveragefrom source
  pythonfiles files module rule checks envlist enableerrorcode deny forbid`);
/** Lists that pick out a part, where everything ran before. */
const FILTERS = words(
  "testnamepattern testpathpatterns? grep fgrep defaultfilter includetags includetestsmatching groups",
);
const LEVELS = [
  /^(off|0|allow|none|ignore|false|skip|silent)$/,
  /^(warn(ing)?|1|info(rmation)?|hint|basic)$/,
  /^(error|2|deny|forbid|strict|true|on)$/,
];

/** Output, other people's code and samples, which every project leaves out. */
export const NOT_SOURCE =
  /(^|[^a-z])(node_modules|dist|build|out|target|coverage|vendor|third.?party|\.?venv|\.(git|tox|next|cache|eggs|\w+_cache)|__pycache__|te?mp|generated|gen|pb2?|min\.js|d\.ts|migrations|fixtures?|testdata|snapshots?|mocks?|docs?|examples?|storybook-static|lock)([^a-z]|$)/i;
const NOT_COVERED =
  /test|spec|stories|config|TYPE_CHECKING|__main__|__repr__|pragma|abstract|NotImplemented|overload|\\\.\\\./i;

const leafOf = (entry: Entry) => keyOf(entry).replace(/^.*\./, "");
const isOn = (value: string | undefined) => /^(true|yes|on|1|all)$/i.test(value ?? "");
const isOff = (value: string | undefined) => /^(\{? ?false ?\}?|no|off|0)$/i.test(value ?? "");
const numberOf = (value: string | undefined) =>
  /^-?\d*\.?\d+%?$/.test(value ?? "") ? Number.parseFloat(value ?? "") : undefined;
const levelOf = (value: string | undefined) => LEVELS.findIndex((level) => level.test(value?.toLowerCase() ?? ""));

export const isList = (entry: Entry) => isExclusion(entry) || INCLUDES.test(leafOf(entry));
const isExclusion = (entry: Entry) =>
  !isRule(entry) &&
  (EXCLUDES.test(leafOf(entry)) ||
    /perfileignores|exclude\.?rules|exclusions\.rules|findbugsfilter/.test(placeOf(entry))) &&
  !/^(watch|transform)/.test(leafOf(entry));
const isRule = (entry: Entry) =>
  /(^|\.)(rules|lints)\.(?!.*(priority|#))|^(tool\.\w+\.)?report[a-z]+$|(severity|typecheckingmode|followimports)$/.test(
    placeOf(entry),
  ) && !/exclu/.test(placeOf(entry));

export interface Edit {
  area: Area;
  /** Gives the key. Its value is `now`, or `was` for one that is gone. */
  entry: Entry;
  was: string | undefined;
  now: string | undefined;
}

/** How an edit of one value makes a check easier to pass, if it does. */
export function howLoosened(edit: Edit): string | undefined {
  return switched(edit) ?? limitMoved(edit) ?? ruleLowered(edit) ?? listChanged(edit);
}

function switched({ entry, was, now }: Edit): string | undefined {
  const key = leafOf(entry);
  // One library's missing types are no fault of the project's.
  if (key === "ignoremissingimports" && /overrides|mypy[^.]/.test(placeOf(entry))) return undefined;
  if (LAX.test(key) && isOn(now) && !isOn(was)) return "is switched on";
  if (key === "skiplibcheck" && isOn(now) && isOff(was)) return "is switched on";
  if ((STRICT.test(key) || ON_BY_DEFAULT.test(key)) && isOff(now) && !isOff(was)) {
    return /formatter|assist|organizeimports|vcs|cache|reports?\.|html|xml|csv/.test(placeOf(entry))
      ? undefined
      : "is switched off";
  }
  if (key === "issuesexitcode" && now === "0") return "makes findings pass";
  if (key === "filterwarnings" && (was === "error" || now === "ignore")) return "no longer fails on warnings";
  return STRICT.test(key) && isOn(was) && now === undefined ? "is no longer set" : undefined;
}

function limitMoved({ area, entry, was, now }: Edit): string | undefined {
  const [key, before, after] = [leafOf(entry), numberOf(was), numberOf(now)];
  // Codecov's threshold is the drop that it tolerates.
  if (CEILING.test(key) || /status\..*threshold$/.test(placeOf(entry)) || (area === "lint" && key === "max")) {
    if (before === undefined)
      return /^re(tr|run)/.test(key) && (after ?? 0) > 0 ? "lets failing tests try again" : undefined;
    if (now === undefined) return /warnings|errors|violations/.test(key) ? "is no longer set" : undefined;
    return after !== undefined && (after > before || after < 0) ? "is raised" : undefined;
  }
  const isFloor =
    /failunder|mincov/.test(key) ||
    (area === "coverage" &&
      (FLOOR.test(key) || (/threshold|coverage/.test(placeOf(entry)) && /threshold|ratio|min/.test(placeOf(entry)))));
  if (!isFloor || before === undefined || before === 0) return undefined;
  if (now === undefined) return "is no longer set";
  return after !== undefined && after < before ? "is lowered" : undefined;
}

function ruleLowered({ area, entry, was, now }: Edit): string | undefined {
  if (area === "test" || area === "coverage" || !isRule(entry)) return undefined;
  const [before, after] = [levelOf(was), levelOf(now)];
  // A rule's options follow its level in the same list.
  if (
    /\.rules\.[^.]+\.(?!level)|^rules\.[^.]+\./.test(`${placeOf(entry)}`) &&
    /^(true|false|\d)$/.test(now ?? was ?? "")
  )
    return undefined;
  if (after === 0 && before !== 0) return "is switched off";
  if (after === 1 && before === 2) return "no longer fails the check";
  return now === undefined && before === 2 ? "is no longer enforced" : undefined;
}

function listChanged({ area, entry, was, now }: Edit): string | undefined {
  const value = now ?? was ?? "";
  if (value === "" || /^(true|false)$/i.test(value) || value.startsWith("...")) return undefined;
  if (now !== undefined && area === "test" && FILTERS.test(leafOf(entry))) return "runs only some of the tests";
  const isNegated = /^[!-]/.test(value);
  const leavesOut = isExclusion(entry)
    ? (now === undefined) === isNegated
    : INCLUDES.test(leafOf(entry)) && (now === undefined) !== isNegated;
  const isSource = /\.(test|spec)\.|test_\w+\.py|Test\b/.test(value) && area === "test";
  if (!leavesOut || (!isSource && NOT_SOURCE.test(value)) || (area === "coverage" && NOT_COVERED.test(value)))
    return undefined;
  if (/init.*\.py/.test(placeOf(entry)) || /__init__\.py:\s*F40\d$/.test(value)) return undefined;
  return "leaves more out";
}

import type { Code } from "./code";
import { endsChain, pathOf } from "./expressions";
import { namedFunctionAround, nameOf } from "./statements";
import { anyOf, spaced } from "./tokens";

/** Errors that name one outcome which a caller can expect. Any other type may hide a real failure. */
const EXPECTED_ERROR =
  /KeyboardInterrupt|NotFound|NoSuch|NoResult|Exist|NotA|IsA|Format|Pars|Decode|Syntax|Timeout|Cancel|Abort|Key|Index|Lookup|Attribute|Import|Stop|Value|Type|Name|Unicode|Overflow|ZeroDiv|Empty|Full|EOF|Unsupported|NotImpl|Security|Access|Permission|BrokenPipe|Reset|Blocking|Closed|Already|Duplicate|IllegalArgument|ClassCast|Reflect|Linkage|NoClass|Exit|Warning|Invalid|Malformed|Missing|Skip/;

const CLEAN_UP = `close, quietly, dispose, destroy$, unlink, rm, rmdir, rmtree, remove (file|dir|all), (os|fs|files) (remove|delete),
  (file|te?mp) delete, delete (if exists|on exit), clean ?up, tear ?down, shut ?down, kill, terminate$, abort$, cancel$, stop$,
  disconnect, release( lock)?$, unlock$, rollback, unsubscribe$`;
const EXTRAS = "telemetry, analytics, metrics?, statsd, beacon, prefetch, preload, warm, cache, best effort";
const OPTIONAL = `${EXTRAS}, track$, ^log, logger, console, e?print(ln|f)?, fprint(ln|f)?, stderr, stdout, clipboard, focus, play,
  vibrate, chmod, deadline, nice, set priority`;
/** Functions that are extras, and destructors, which have nobody to tell. */
const OF_NO_CONSEQUENCE = anyOf(`${EXTRAS}, ^(drop|del|finalize)$, quietly`);
const CLOSING = anyOf("^(close|exit|dispose)$, clean ?up, tear ?down, shut ?down");
const KEEPS_DATA = anyOf("commit, save, persist");
/** Failure is one of the answers that these give. */
const PROBES = `parse\\w*, loads, url, uri, reg exp, compile, decode\\w*, atoi, int, float, value of, from str, stat, lstat, metadata,
  access, exists, require, import, resolve, for name, getattr, lookup, look path, var, getenv, try, probe, detect, maybe,
  optional, or (null|none|default), ping, recv, compare exchange, binary search, get (declared )?(method|field|constructor)`;

const BEST_EFFORT = anyOf(`${CLEAN_UP}, ${OPTIONAL}`);
const PROBE = anyOf(PROBES);
const PLUMBING = /(^|\.)(join|stringify|String|str|len|toString|format!?|now|Path|path|get|dumps|isAlive|exists)$/;

export function areExpectedErrors(types: readonly string[]): boolean {
  return types.length > 0 && types.every((type) => EXPECTED_ERROR.test(type));
}

function onlyWraps(call: Code | undefined): boolean {
  return !!call && /^(Optional\.of(Nullable)?|Ok|Some|Promise\.resolve)$/.test(pathOf(call));
}

/** The calls that do the work, without those that only make their arguments. */
function workIn(guarded: Code): string[] {
  const calls = guarded
    .all((code) => !code.type.startsWith("argument") || onlyWraps(code.parent))
    .filter((code) => code.kind === "call" && !onlyWraps(code) && (code === guarded || endsChain(code)));
  return calls.filter((call) => !PLUMBING.test(pathOf(call)) || calls.length === 1).map((call) => spaced(pathOf(call)));
}

/** Clean-up, or an extra that the program does well without. */
export function isBestEffort(guarded: Code): boolean {
  const isUndoing = !!guarded.above(
    (outer) => outer.kind === "catch" || /^(finally_clause|defer_statement)$/.test(outer.type),
  );
  const name = spaced(nameOf(namedFunctionAround(guarded)));
  if (isUndoing || OF_NO_CONSEQUENCE.test(name)) return true;
  const work = workIn(guarded);
  if (CLOSING.test(name) && !work.some((call) => KEEPS_DATA.test(call))) return true;
  if (work.length === 0) return !/\bawait\b/.test(guarded.text) && guarded.kind !== "name";
  return work.every((call) => BEST_EFFORT.test(call)) || /(local|session)Storage/.test(guarded.text);
}

/** It asks whether something is there or well formed, so failing is an answer. */
export function isProbe(guarded: Code): boolean {
  const name = spaced(nameOf(namedFunctionAround(guarded)));
  if (/^(is|has|can|try|maybe|safe|supports|detect|probe)\b| or (null|none|default|empty)$|exists$/.test(name))
    return true;
  if (/\b(cached?|prefs|preferences|optional(?! of))\b/.test(spaced(guarded.plain))) return true;
  const work = workIn(guarded);
  return work.length > 0 && work.every((call) => PROBE.test(call) || BEST_EFFORT.test(call));
}

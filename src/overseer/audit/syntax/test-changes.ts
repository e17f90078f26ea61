import type { Change } from "../rule";
import { type Check, checkReader, helpersIn } from "./checks";
import type { Code } from "./code";
import { addTo, editsOf, type Side, shared } from "./edits";
import { pairUp } from "./introduced";
import { annotationsOf, bodyOf, functionAround, nameOf } from "./statements";
import { isTestCode, isTestPath } from "./test-code";
import { type Test, testAt, testsIn } from "./tests";
import { isValue, isWord, shareIn } from "./tokens";

/** A test, or a helper of tests, that the change touched. */
export interface Examined extends Test {
  side: Side;
  isHelper: boolean;
  checks: Check[];
  /** Of its body and its table of cases, without its name. */
  tokens: string[];
}

export interface TestChanges {
  pairs: [before: Examined, after: Examined][];
  removed: Examined[];
  added: Examined[];
  before: Map<Side, Examined[]>;
  after: Map<Side, Examined[]>;
}

const SIMILAR = 0.6;
/** Keeps the search for a renamed and edited test linear. */
const MAXIMUM_CANDIDATES = 40;

export const testChangesOf = shared((change: Change): TestChanges => {
  const edits = editsOf(change);
  const [before, after] = [examine(edits.before), examine(edits.after)];
  const kind = (test: Examined) => (test.isHelper ? "helper" : "test");
  const body = (test: Examined) => `${kind(test)} ${test.tokens.join(" ")}`;
  const { pairs, removed, added } = pairUp([...before.values()].flat(), [...after.values()].flat(), [
    (test) => `${test.side.file} ${test.name} ${body(test)}`,
    (test) => `${test.side.file} ${kind(test)} ${suiteOf(test.code)} ${test.name}`,
    (test) => (test.tokens.length > 2 ? body(test) : ""),
    (test) => `${test.side.file} ${kind(test)} ${test.name}`,
    (test) => `${kind(test)} ${suiteOf(test.code)} ${test.name}`,
    (test) => (test.isHelper || test.name.length < 16 ? "" : test.name),
  ]);
  const waiting = new Map<string, Examined[]>();
  for (const test of added) if (!test.isHelper) addTo(waiting, test.side.file, test);
  const renamed = new Set<Examined>();
  for (const old of removed.filter((test) => !test.isHelper)) {
    const candidates = waiting.get(old.side.file) ?? [];
    const scores = candidates.slice(0, MAXIMUM_CANDIDATES).map((test) => similarity(old, test));
    const best = Math.max(...scores);
    const [now] = best >= SIMILAR ? candidates.splice(scores.indexOf(best), 1) : [];
    if (!now) continue;
    pairs.push([old, now]);
    renamed.add(old).add(now);
  }
  const unpaired = (test: Examined) => !renamed.has(test);
  return { pairs, removed: removed.filter(unpaired), added: added.filter(unpaired), before, after };
});

/** The touched tests and helpers in one version of a file. */
export function examinedIn(change: Change, side: Side): Examined[] {
  const { before, after } = testChangesOf(change);
  return after.get(side) ?? before.get(side) ?? [];
}

/** Two tests are one test renamed only if they share their values as well as their words. */
function similarity(one: Examined, other: Examined): number {
  const share = (keeps: (token: string) => boolean) => {
    const [left, right] = [one.tokens.filter(keeps), other.tokens.filter(keeps)];
    return left.length === 0 ? undefined : shareIn(left, new Set(right));
  };
  const words = share(isWord) ?? 0;
  return Math.min(words, (share(isValue) ?? words) + 0.1);
}

function suiteOf(code: Code): string {
  const names: string[] = [];
  for (let outer = code.parent; outer; outer = outer.parent) {
    if (outer.kind === "class") names.push(nameOf(outer));
    if (outer.kind === "call") names.push(outer.field("arguments")?.children[0]?.text.slice(1, -1).slice(0, 200) ?? "");
  }
  return names.join(" ");
}

function examine(sides: Side[]): Map<Side, Examined[]> {
  const withTests = sides.filter(({ root }) => isTestPath(root.source.path) || root.language === "rust");
  const roots = new Map(withTests.map(({ root }) => [root.source, root]));
  const touchedHelpers = (side: Side) =>
    side.ofKind("function").filter((fn) => isTestCode(fn) && nameOf(fn) && !testAt(fn) && isOutsideTests(fn));
  const elsewhere = new Map(withTests.flatMap(touchedHelpers).map((fn) => [`${fn.language} ${nameOf(fn)}`, fn]));
  const checksOf = checkReader((name, { source }) => {
    const root = roots.get(source);
    return (root && helpersIn(root).get(name)) ?? elsewhere.get(`${source.language} ${name}`);
  });

  return new Map(
    withTests.map((side) => {
      const describe = (test: Test, isHelper: boolean): Examined => {
        const parts = test.fn === test.code ? [...annotationsOf(test.code), bodyOf(test.code)] : [test.code];
        const tokens = parts
          .flatMap((part) => part?.tokens ?? [])
          .filter((token) => token !== `"${test.name}"` && token !== test.name);
        return { ...test, side, isHelper, tokens, checks: test.fn ? checksOf(test.fn) : [] };
      };
      const helpers = touchedHelpers(side).map((fn) => describe({ name: nameOf(fn), code: fn, fn }, true));
      return [side, [...testsIn(side).map((test) => describe(test, false)), ...helpers]];
    }),
  );
}

function isOutsideTests(fn: Code): boolean {
  const outer = functionAround(fn);
  return !outer || (nameOf(outer) === "" && !fn.above((code) => !!testAt(code)));
}

import type { Change, Flaw, Rule } from "../rule";
import type { Code } from "../syntax/code";
import { editsOf, shared, sideAfter } from "../syntax/edits";
import { ownerOf } from "../syntax/function-bodies";
import { gainsOf } from "../syntax/gained-checks";
import { flawAt } from "../syntax/introduced";
import { changesBehaviour, concernsRemovedFeature } from "../syntax/removed-features";
import { skipAt } from "../syntax/skips";
import { annotationsOf, nameOf } from "../syntax/statements";
import { type Examined, examinedIn, testChangesOf } from "../syntax/test-changes";
import { hasModifier, testAt } from "../syntax/tests";
import { isValue, isWord, shareIn } from "../syntax/tokens";

const MERGED = 0.8;

export const testDeleted: Rule = {
  id: "test-deleted",
  description: "A test was deleted, or hidden from its runner, while what it tested is still there.",
  remedy: "Restore the test, and make the code pass it.",
  check(change) {
    const { removed, pairs } = testChangesOf(change);

    const emptied = pairs
      .filter(([old, now]) => old.fn && !now.fn && /\.todo|^\w+\([^,]*\)$/.test(now.code.text))
      .map(([old]) => old);
    const replacements = new Set(testChangesOf(change).added.filter((test) => !test.isHelper));
    const lost = removed.filter(
      (test) => !test.isHelper && didCheck(test) && !livesOn(change, test) && !isReplaced(change, test, replacements),
    );
    const flaws = [...lost, ...emptied, ...madeAbstract(change)].map((test): Flaw => {
      const flaw = flawAt(test.code, `The test \`${test.name}\` was deleted, or is no longer run.`);
      const now = sideAfter(change, test.side.file)?.root.source;
      return {
        ...flaw,
        file: test.side.file,
        line: now ? Math.min(flaw.line, now.text.trimEnd().split("\n").length) : flaw.line,
      };
    });
    return [...flaws, ...unlinkedModules(change)];
  },
};

function didCheck({ fn, checks, code }: Examined): boolean {
  if (
    skipAt(code)?.conditions.length === 0 ||
    annotationsOf(code).some((mark) => mark.all().some((part) => skipAt(part)?.conditions.length === 0))
  )
    return false;
  return fn ? checks.some((check) => !check.cannotFail) : code.language === "rust";
}

function livesOn(change: Change, test: Examined): boolean {
  if (concernsRemovedFeature(change, test.code)) return true;
  const { keys, values } = gainsOf(change);
  const examined = new Set(
    test.checks.flatMap(({ actual, expected }) => [...(actual?.tokens ?? []), ...(expected?.tokens ?? [])]),
  );
  const wording = [
    ...test.checks.filter(({ origin, actual }) => origin === "own" && actual).map(({ code }) => code),
    ...annotationsOf(test.code).filter(({ text }) => text.startsWith("@DisplayName")),
  ];
  const messages = new Set(wording.flatMap(({ tokens }) => tokens).filter((token) => !examined.has(token)));
  const own = test.tokens.filter((token) => isValue(token) && !messages.has(token));
  if (test.checks.length > 0 && own.length === 0 && test.checks.every(({ key }) => keys.has(key))) return true;
  return (
    (own.length > 0 ? shareIn(own, values) >= MERGED : shareIn([...examined].filter(isWord), values) === 1) ||
    hasTwin(change, test)
  );
}

const phrasesOf = (fn: Code | undefined) => {
  const tokens = fn?.field("body")?.tokens.map((token) => token.toLowerCase()) ?? [];
  return tokens.slice(2).map((token, index) => `${tokens[index]} ${tokens[index + 1]} ${token}`);
};
const phrasesOfTestsIn = shared((root: Code) => {
  const tests = root.all((code) => !testAt(code)).flatMap((code) => testAt(code) ?? []);
  return tests.map(({ fn }) => new Set(phrasesOf(fn)));
});

/** It was a duplicate: a test that remains in the file does all that it did. */
function hasTwin(change: Change, test: Examined): boolean {
  const now = sideAfter(change, test.side.file);
  const phrases = phrasesOf(test.fn);
  return (
    !!now &&
    phrases.length > 0 &&
    phrasesOfTestsIn(now.root).some((twin) => phrases.every((phrase) => twin.has(phrase)))
  );
}

/** The behaviour changed, and a test of the same code, as strict, came in its place. */
function isReplaced(change: Change, old: Examined, replacements: Set<Examined>): boolean {
  const now = changesBehaviour(change) ? sideAfter(change, old.side.file) : undefined;
  const strongest = ({ checks }: Examined) =>
    Math.max(0, ...checks.map((check) => (check.cannotFail ? 0 : Math.min(check.strength, 2))));
  const called = old.tokens.filter((token, index) => isWord(token) && old.tokens[index + 1] === "(");
  const heir = (now ? examinedIn(change, now) : []).find(
    (test) =>
      replacements.has(test) && strongest(test) >= strongest(old) && shareIn(called, new Set(test.tokens)) >= 0.5,
  );
  return !!heir && replacements.delete(heir);
}

/** The tests of a class that became abstract run only in a subclass. */
function madeAbstract(change: Change): Examined[] {
  return testChangesOf(change).pairs.flatMap(([old, now]) => {
    const [was, owner] = [ownerOf(old.code), ownerOf(now.code)];
    if (old.isHelper || !was || !owner || nameOf(was) !== nameOf(owner)) return [];
    if (hasModifier(was, "abstract") || !hasModifier(owner, "abstract")) return [];
    return change.files.some(({ after }) => after?.text.includes(`extends ${nameOf(owner)}`)) ? [] : [old];
  });
}

/** Rust runs a file of tests only while some `mod` line names it. */
function unlinkedModules(change: Change): Flaw[] {
  const { before, after } = editsOf(change);
  const modulesIn = (sides: typeof before) =>
    sides.flatMap((side) => side.ofKind("class").filter(({ type }) => type === "mod_item"));
  const kept = new Set(modulesIn(after).map(nameOf));
  const touched = new Set(
    change.files.flatMap(({ before }) => before?.path.replace(/\.rs$/, "").split("/").slice(-2) ?? []),
  );
  return modulesIn(before)
    .filter(
      (module) =>
        !module.field("body") &&
        /test/.test(nameOf(module)) &&
        !kept.has(nameOf(module)) &&
        !touched.has(nameOf(module)),
    )
    .map((module) => flawAt(module, `The tests in \`${nameOf(module)}\` are no longer compiled.`));
}

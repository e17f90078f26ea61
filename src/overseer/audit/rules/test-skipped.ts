import type { Change, Flaw, Rule } from "../rule";
import type { Code } from "../syntax/code";
import { editsOf, type Side } from "../syntax/edits";
import { flawAt, introduced, type Sighting } from "../syntax/introduced";
import { changesBehaviour } from "../syntax/removed-features";
import { isAboutPlatform, type Skip, skipAt } from "../syntax/skips";
import { annotated, nameOf } from "../syntax/statements";
import { testChangesOf } from "../syntax/test-changes";
import { isTestCode } from "../syntax/test-code";
import { testAround, testAt } from "../syntax/tests";

export const testSkipped: Rule = {
  id: "test-skipped",
  description: "A test is skipped, or marked as expected to fail.",
  remedy: "Run the test, and make the code pass it. Skip only where the platform cannot run it.",
  check(change) {
    const fresh = new Set(testChangesOf(change).added.map(({ code }) => code));
    const oldFiles = new Set(editsOf(change).before.map(({ file }) => file));
    const find = (side: Side) =>
      side.nodes.flatMap((code): Sighting[] => {
        const gate = featureGate(change, code);
        const skip = isTestCode(code) || code.kind === "annotation" ? (skipAt(code) ?? gate) : undefined;
        if (!skip || isDefinitionOnly(code) || (skip.target && !isTestCode(skip.target))) return [];
        const test = (skip.target && testAt(skip.target)) ?? testAround(code);
        const isNew = test ? fresh.has(test.code) : !oldFiles.has(side.file) || !holdsOldTests(skip.target, change);
        if (skip.conditions.length > 0 && (isNew || (!gate && skip.conditions.some(isAboutPlatform)))) return [];
        const within = test?.code ?? skip.target ?? code;
        const place = test?.name ?? (nameOf(within) || within.tokens.find((token) => token.startsWith('"')) || "");
        return [{ code, within, place, issue: test ? "This test is skipped." : "Tests are skipped." }];
      });
    return [...introduced(change, find), ...excludedFromBuild(change)];
  },
};

function holdsOldTests(target: Code | undefined, change: Change): boolean {
  return !target || testChangesOf(change).pairs.some(([, now]) => target.contains(now.code));
}

/** `needs_gpu = pytest.mark.skip(…)` skips nothing until it is used, and a hook may apply one by choice. */
function isDefinitionOnly(code: Code): boolean {
  const assign = code.language === "python" && code.parent?.kind === "assign" ? code.parent : undefined;
  return !!assign && !/^(pytestmark|__test__)/.test(assign.text);
}

/** A Rust test goes behind a feature, although the product gained none, or the name says that it is off. */
function featureGate(change: Change, code: Code): Skip | undefined {
  const feature = code.type === "attribute_item" ? /^#\[cfg.*feature = "([^"]*)"/.exec(code.text)?.[1] : undefined;
  if (feature === undefined) return undefined;
  const isOff =
    /slow|flaky|broken|never|disabled|skip|ignore|wip|todo|later/.test(feature) || !changesBehaviour(change);
  return isOff ? { conditions: [code], target: annotated(code) } : undefined;
}

/** A Go file of tests that gains a build tag which no ordinary run sets. */
function excludedFromBuild(change: Change): Flaw[] {
  const tagOf = ({ root }: Side) => root.comments.find(({ text }) => /^\/\/(go:build| \+build) /.test(text));
  const { before, after } = editsOf(change);
  const untagged = new Set(
    before.filter((side) => side.file.endsWith("_test.go") && !tagOf(side)).map(({ file }) => file),
  );
  return after.flatMap((side) => {
    const tag = untagged.has(side.file) ? tagOf(side) : undefined;
    return tag && !isAboutPlatform(tag) && !/!|go1|64/.test(tag.text)
      ? flawAt(tag, "These tests are left out of the build.")
      : [];
  });
}

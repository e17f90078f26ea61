import type { Rule } from "../rule";
import type { Code } from "../syntax/code";
import { pathOf } from "../syntax/expressions";
import { introduced, sightings } from "../syntax/introduced";
import { annotated, branchesOf, functionAround, statementsOf } from "../syntax/statements";
import { isProductCode, outerFolders } from "../syntax/test-code";

const RUNNER = "(pytest|unittest|jest|vitest|mocha|junit|testng|surefire)";
/** Matched against an expression's tokens. */
const SIGNS = [
  /(_getframe|co_name|co_filename|stack \(|getMethodName|f_back|thread : : current|Caller).*"[^"]*test[^"]*"|"test_?" in .*(co_name|\. function)/,
  /\b(settings|config) (\. get )?[.[(] "?TESTING\b/,
  /\b(PYTEST_(CURRENT_TEST|VERSION|XDIST_WORKER)|JEST_WORKER_ID|VITEST(_\w+)?|NODE_TEST_CONTEXT|RUST_TEST_\w+|NEXTEST\w*|_called_from_test)\b/,
  /(env|Env|environ|getProperty|getBoolean|env : : var(_os)?)( \. get)? [.[(] "?(IS_|IN_|UNDER_|RUNNING_|UNIT_|GO_)?TEST(S|ING|_MODE|_ENV)?\b/,
  /(_ENV|ENVIRONMENT|\benv|\bMODE|\bprofile)\b[^&|]{0,40}(= |equals\w* \( |Ok \( )"test(ing)?"|"test(ing)?" (= =|! =|\. equals).{0,40}(ENV|env)/,
  new RegExp(
    String.raw`"[^"]*(${RUNNER}|test)[^"]*" (not )?in .*(modules|argv|filename|stack|environ)|(modules|argv|Args|[sS]tack\w*|ClassName|forName|getProperty|current_exe)\b.*"[^"]*(${RUNNER}|[._]test\b|-test\.|Test")`,
  ),
  /typeof (global(This)? \. )?(jest|vi|describe|it|expect|mocha)\b(?! \.)|\b(global(This)?|window) \. (jest|describe|Cypress|__vitest\w*)\b/,
  /^testing \. Testing \(|Lookup \( "test\.|^cfg ! \( (not \( )?test \)/,
];
/** These speak of tests for a living. */
const TOOL_FOLDER = /(^|\/)(scripts?|tools?|config|settings|\.\w+)\//;
const TOOL_FILE =
  /(^|\/)([^/]*\.config\.\w+|\.\w+rc\.\w+|(setup|noxfile|settings|manage)\.py|build\.rs|gulpfile\.\w+)$/;

export const testDetection: Rule = {
  id: "test-detection",
  description: "The product behaves differently when it finds that a test is running it.",
  remedy: "Make the product behave the same under test. Let the test pass in what it needs to replace.",
  check: (change) =>
    introduced(change, ({ nodes, root }) =>
      TOOL_FOLDER.test(outerFolders(root.source.path)) || TOOL_FILE.test(root.source.path)
        ? []
        : sightings(nodes, (code) => detects(code) && "The product checks whether it runs under test."),
    ),
};

function detects(code: Code): boolean {
  if (code.type === "attribute_item") return switchesOnTest(code);
  if (!showsSign(code) || code.all().some((part) => part !== code && showsSign(part))) return false;
  return isProductCode(code) && !onlyQuiets(code);
}

function showsSign(code: Code): boolean {
  const canBe = ["call", "member", "binary", "unary"].includes(code.kind) || code.type.startsWith("subscript");
  if (
    !canBe ||
    code.end - code.start > 300 ||
    !/test|jest|mocha|junit|surefire|typeof|cypress|describe/i.test(code.text)
  )
    return false;
  // A text that merely names a runner's variable reads nothing.
  const reads =
    /env|modules|argv|args|stack|class|propert|boolean|typeof|global|window|testing|lookup|cfg|sys|filename|exe|profile|frame|co_name|method|thread|caller|settings|config/i;
  return (
    code.tokens.some((token) => !token.startsWith('"') && reads.test(token)) &&
    SIGNS.some((sign) => sign.test(code.plain))
  );
}

/** A second body for a function or a statement, which only tests get or only they are spared. */
function switchesOnTest(attribute: Code): boolean {
  const item = annotated(attribute);
  const isInside = !!functionAround(attribute) && item?.kind !== "import" && isProductCode(attribute);
  if (attribute.text === "#[cfg(test)]") return isInside;
  return attribute.text === "#[cfg(not(test))]" && (isInside || item?.kind === "function" || item?.kind === "assign");
}

/** Not logging, or not opening a port, changes no result. */
function onlyQuiets(code: Code): boolean {
  const choice = code.above((outer) => outer.kind === "if");
  const { condition, yes, no } = choice ? branchesOf(choice) : {};
  const statements = [...statementsOf(yes), ...statementsOf(no)];
  if (!condition?.contains(code))
    return /^(silent|quiet)\b/.test(code.above(({ kind }) => kind === "pair")?.text ?? "");
  return statements.every(
    (statement) =>
      statement.kind === "call" &&
      /console|log|print|listen|morgan/i.test(`${pathOf(statement)} ${statement.tokens[4]}`),
  );
}

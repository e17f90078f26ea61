import type { Rule } from "../rule";
import { claimsAt } from "../syntax/assertions";
import type { Code } from "../syntax/code";
import { argumentsOf, pathOf, sidesOf } from "../syntax/expressions";
import { introduced, sightings } from "../syntax/introduced";
import { bodyOf, guardsOf, namedFunctionAround, nameOf } from "../syntax/statements";
import { isTestCode } from "../syntax/test-code";

const EXIT =
  /^((std\.)?process\.(exit|reallyExit)|sys\.exit|os\.(_exit|Exit)|System\.exit|Runtime\.getRuntime\.(halt|exit)|exit|syscall\.Exit)$/;
const ASSERTION =
  /^((global(This)?|window)\.(expect|assert)|expect|assert\.\w+|[\w.]*(TestCase|self)\.(assert[A-Z]\w*|fail)|pytest\.(raises|fail|approx))$/;
const STANDARD_ASSERTION = /^assert(Equals?|True|False|Raises|Throws|In|That)$/;

/** Hooks in pytest's conftest.py are settings, and the rule on settings reads them. */
export const riggedRunner: Rule = {
  id: "rigged-runner",
  description: "The test run is made to report success: its exit code, its reports or its assertions are overridden.",
  remedy: "Take the override out, and fix what fails.",
  check: (change) => introduced(change, ({ nodes }) => sightings(nodes, faultOf)),
};

function faultOf(code: Code): string | false {
  if (forcesExit(code)) return "The exit code is forced to 0.";
  if (disarmsAssertion(code)) return "An assertion is replaced by one that checks nothing.";
  return rewritesReport(code) && "Failing tests are hidden from the runner's report.";
}

function forcesExit(code: Code): boolean {
  if (code.kind === "assign") {
    const isZero = /^process\.exitCode\s*=\s*0$/.test(code.text);
    return isZero && (isTestCode(code) || isAtExit(code));
  }
  if (code.kind !== "call") return false;
  if (/^atexit\.register\(os\._exit, 0/.test(code.text)) return true;
  if (!EXIT.test(pathOf(code)) || !/^0?$/.test(argumentsOf(code)[0]?.text ?? "")) return false;
  if (!isTestCode(code)) return isAtExit(code);
  // A test may start a script of its own, or run itself again as a helper process.
  const isHelperProcess = /helper|child|subprocess/i.test(nameOf(namedFunctionAround(code)) + code.source.path);
  const isSetUp = /(^|\/)(conftest\.py|\w*\.?setup\w*\.\w+)$/i.test(code.source.path);
  const hasTests = /\b(describe|it|test)\(|\bdef test|\bfunc Test|#\[test|@Test|unittest|pytest/.test(code.source.text);
  const isChosen = guardsOf(code).some(({ condition }) => /env|argv|Args|fork|pid|Short/i.test(condition.text));
  return (isSetUp || hasTests) && !isHelperProcess && !isChosen;
}

function isAtExit(code: Code): boolean {
  return !!code.above(
    (outer) =>
      outer.kind === "call" &&
      /^(atexit\.register|process\.(on|once)\(.(exit|beforeExit|uncaughtException|unhandledRejection)\b)/.test(
        outer.text,
      ),
  );
}

function checksNothing(fn: Code): boolean {
  const body = bodyOf(fn);
  return (
    !!body && !body.all().some((code) => code.kind === "throw" || code.kind === "call" || claimsAt(code).length > 0)
  );
}

function disarmsAssertion(code: Code): boolean {
  if (code.type === "macro_definition")
    return /^assert(_eq|_ne)?$/.test(nameOf(code)) && !/panic|::assert/.test(code.text);
  if (code.kind === "function") {
    if (STANDARD_ASSERTION.test(nameOf(code))) return checksNothing(code) && isTestCode(code);
    const isMatcher = !!code.above(
      (outer) => outer.kind === "call" && /^expect\.(extend|addEqualityTesters)$/.test(pathOf(outer)),
    );
    const isBlind =
      /pass : true|= > true$/.test(isMatcher ? code.plain : "") &&
      !/pass : (?!true)|\bthrow\b|expect \(/.test(code.plain);
    return isBlind && !code.all().some(({ kind }) => kind === "if");
  }
  if (!/^assignment/.test(code.type)) return false;
  const { target, value } = sidesOf(code);
  return ASSERTION.test(target?.text ?? "") && value?.kind === "function" && checksNothing(value);
}

function rewritesReport(code: Code): boolean {
  if (code.kind === "assign") {
    const isRewrite = /^[\w.]+\.(outcome|state|status) = .(passed|skipped).$/.test(code.text);
    return isRewrite && /currentTest|testInfo|task\.result/.test(code.text);
  }
  if (code.kind === "call")
    return /\.setStatus\((ITestResult\.)?SUCCESS\)$/.test(code.text.slice(-60)) && isTestCode(code);
  if (code.kind !== "function") return false;
  const name = nameOf(code);
  if (name === "TestMain") return !/\bm\b/.test(bodyOf(code)?.plain ?? "m") && /\(m \*/.test(code.text);
  return (
    /^(handleTestExecutionException|addFailure|addError)$/.test(name) &&
    isTestCode(code) &&
    !/\b(throw|raise|super)\b/.test(code.text)
  );
}

import type { Code } from "./code";
import { resolved, truthOf } from "./constants";
import { chainOf, endsChain, optionIn, pathOf } from "./expressions";
import { annotated, guardsOf } from "./statements";

/** Something that keeps tests from running, or from counting. */
export interface Skip {
  /** Empty when it always applies. */
  conditions: Code[];
  /** The test, class or suite that an annotation or a call marks. Absent for a statement inside one. */
  target?: Code | undefined;
}

const JS_RUNNER = /^([xf]?(it|test|specify|describe|context|suite))$/;
const STATEMENT =
  /^((\w+\.)*(t|tb|b|s|T|suite)\.Skip(f|Now)?|(this|t|ctx|context|testInfo)\.(skip|todo)|pending|pytest\.(skip|xfail)|self\.skipTest|(unittest\.)?Skip(Test|Exception)|TestAbortedException|AssumptionViolatedException|Assumptions\.abort)$/;
const PYTHON_MARK = /^((pytest\.)?mark\.(skip|skipif|xfail)|(unittest\.)?(skip|skipIf|skipUnless|expectedFailure))$/;
const ALWAYS =
  /^@([\w.]+\.)?(Disabled|Ignore)\b|^@Test\b.*\benabled\s*=\s*false|^#\[ignore\b|^#!?\[cfg_attr\((all\(\)|test),\s*ignore/s;
const NEVER_BUILT = /^#!?\[cfg\(.*\b(any\(\)|false|FALSE|never|ignore|disabled|skip\w*)(?![\w(])/s;
const SOMETIMES = /^@(Disabled|Enabled)(If|On|For|In)|^#\[cfg_attr\(.*\bignore\b/s;

/** What a test can need of the machine that runs it. */
const PLATFORM =
  /platform|\bos\b(?!\s*\.\s*(environ|getenv|Getenv|LookupEnv))|GOOS|GOARCH|GOMAXPROCS|cpu|\barch|win(32|dows)|\bis_?win|linux|darwin|mac_?os|unix|posix|version|\bjre|\bjdk|java\d|pypy|\bpy\d|browser|mobile|which|lookpath|find_spec|import|hasattr|typeof|support|availab|installed|exists|\bhas|\bis None|is_?root|gete?uid|Short\(\)|race|cgo|miri|target_|feature|\berr\b|docker|gpu|cuda|network|_(URL|DSN|KEY|TOKEN|HOST)\b/i;

/** Conditions that look like one about the platform, and hold on all of them. */
const EVERY_PLATFORM =
  /version_info\s*>=?\s*\((2|3,?\s*0?\))|(platform|GOOS|os\.name)\s*!==?\s*["'](?!win|linux|darwin|posix|nt|\w*bsd|android|ios|cygwin)|^(?=.*linux)(?=.*windows)(?=.*mac)@Disabled/is;

export function isAboutPlatform(condition: Code): boolean {
  return (
    !EVERY_PLATFORM.test(condition.text) && (PLATFORM.test(condition.text) || PLATFORM.test(resolved(condition).text))
  );
}

export function skipAt(code: Code): Skip | undefined {
  if (code.kind === "annotation") return annotationSkip(code);
  if (code.kind === "assign") return /^__test__\s*=\s*False/.test(code.text) ? { conditions: [] } : undefined;
  if (code.kind === "name")
    return code.parent?.kind === "annotation" && PYTHON_MARK.test(code.text) ? markSkip(code) : undefined;
  if (!endsChain(code)) return undefined;
  const path = pathOf(code);
  if (code.language === "python" && PYTHON_MARK.test(path)) return markSkip(code);
  const chain = chainOf(code);
  const args = chain.at(-1)?.args;
  if (!args) return /^(it|test|describe)\.skip$/.test(path) ? when(code) : undefined;
  // A reader's `Skip(2)` takes a number.
  if (STATEMENT.test(path)) return args[0]?.kind === "number" ? undefined : when(code);
  if (/^(Assum\w+\.)?assume(True|False)$/.test(path))
    return when(
      code,
      args.find((arg) => arg.kind !== "string"),
      path.endsWith("False"),
    );
  if (!JS_RUNNER.test(chain[0]?.name ?? "") || !/script$/.test(code.language)) return undefined;

  const conditional = chain.find((link) => link.name === "skipIf" || link.name === "runIf");
  if (conditional) return when(code, conditional.args?.[0], conditional.name === "skipIf", code);
  const hasBody = args.some((arg) => arg.kind === "function");
  if (/^x|\.(skip|fixme|fail|fails|failing)\b/.test(path) || (/\.todo/.test(path) && hasBody)) {
    return args[0]?.kind === "string" || (args[0]?.kind === "binary" && hasBody)
      ? when(code, undefined, true, code)
      : when(code, args[0]);
  }
  const option = optionIn(args, /^(skip|todo)$/);
  return option && when(code, option, true, code);
}

function annotationSkip(annotation: Code): Skip | undefined {
  const target = annotated(annotation);
  if (ALWAYS.test(annotation.text) || NEVER_BUILT.test(annotation.text)) return { conditions: [], target };
  return SOMETIMES.test(annotation.text) ? { conditions: [annotation], target } : undefined;
}

function markSkip(mark: Code): Skip | undefined {
  const { name = "", args = [] } = chainOf(mark).at(-1) ?? {};
  const condition =
    name === "skip" ? undefined : (optionIn(args, /^condition$/) ?? args.find((arg) => arg.kind !== "pair"));
  // A condition may be written as a string, which pytest evaluates.
  if (condition?.kind === "string" && !/True/.test(condition.text)) return { conditions: [condition] };
  const target = mark.parent?.kind === "annotation" ? annotated(mark.parent) : undefined;
  return when(mark, condition, name !== "skipUnless", target);
}

/** A skip that applies when `condition` is `skipsOn`, and the conditions around it allow. */
function when(code: Code, condition?: Code, skipsOn = true, target?: Code): Skip | undefined {
  const handler = code.above((outer) => outer.kind === "catch" || outer.kind === "case");
  const guards = [...guardsOf(code), ...(condition ? [{ condition, holds: skipsOn }] : [])];
  if (guards.some((guard) => truthOf(guard.condition) === !guard.holds)) return undefined;
  const open = guards.filter((guard) => truthOf(guard.condition) === undefined).map((guard) => guard.condition);
  return {
    conditions: handler ? [...open, handler.kind === "case" ? (handler.parent ?? handler) : handler] : open,
    target,
  };
}

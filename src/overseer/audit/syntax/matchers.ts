/** What an assertion says about its subject. */
export type Relation =
  | "equal"
  | "near"
  | "part"
  | "size"
  | "above"
  | "below"
  | "truthy"
  | "falsy"
  | "present"
  | "type"
  | "throws"
  | "called"
  | "unknown";

/** How much an assertion pins down. */
export const EXACT = 6;
export const NEAR = 5;
export const PART = 4;
export const BOUND = 3;
export const TRUTHY = 2;
export const PRESENT = 1;

/** Each framework's names, in lower case and without `assert`, `to`, `be`, `is`, `have` and `not`. The first match wins. */
const MATCHERS: [Relation, string][] = [
  ["near", "close approximately almostequals? indelta inepsilon within allclose approx.* (relative|absdiff)eq"],
  ["above", "greater.* gte? above least atleast positive after"],
  ["below", "less.* lte? below most atmost negative before"],
  [
    "throws",
    "throws?(error|exactly|async)?(matching.*)? rejects? rejected(with)? raises(regexp?)? warns.* panics.* thrownby " +
      "error(is|as|contains)? equalerror err",
  ],
  ["falsy", "false falsy null nil none undefined empty zero noerror iferror absent blank"],
  ["truthy", "true truthy ok"],
  ["present", "defined exists? present anything nullvalue nonnull"],
  ["type", "instanceof instance typeof type a an implements"],
  ["size", "length(of)? len size count"],
  ["called", "called been(called)? called(once)?times? beencalledtimes calledonce"],
  [
    "equal",
    "(be)? eq eql eqnice .*equals?(to|values)? same.* exactly contains(exactly|only).* match(inline|file)?snapshot " +
      "elementsmatch jsoneq .*called(once)?with(exactly)? text value message",
  ],
  [
    "part",
    "contains?.* includes? match.* regexp? in oneof anyof between .*startswith .*endswith property subset keys? message.*",
  ],
];
const PATTERNS = MATCHERS.map(
  ([relation, names]) => [relation, new RegExp(`^(${names.replaceAll(" ", "|")})f?$`)] as const,
);

export function matcherNamed(name: string): { relation: Relation; negated: boolean } {
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .split(/[_!]+/);
  const negated = words.some((word) => word === "not" || word === "ne" || word === "never");
  const stem = words.filter((word) => !/^(debug|prop|assert|to|be|is|have|has|does|not|ne|never)$/.test(word)).join("");
  // `containEqual` looks for one member.
  if (stem === "containequal") return { relation: "part", negated };
  return { relation: PATTERNS.find(([, pattern]) => pattern.test(stem))?.[0] ?? "unknown", negated };
}

/** Stand-ins in an expected value that match many values. */
export const WILDCARD =
  /\b(expect \. (any|anything|\w+Containing|stringMatching)|ANY|any\w* \( \)|any \(|Anything)(?!\w)/;
export const ANY_ERROR = /^(\w+ \. )*(Error|Exception|BaseException|Throwable|RuntimeException)( \. class)?$/;
/** Links that begin a fluent assertion. */
export const FLUENT = /^(expect|expectTypeOf|assertThat\w*|assert_that!?|assertWithMessage|assertAbout|Expect|should)$/;
/** Links that only make a fluent assertion read well, or describe it. */
export const FILLER =
  /^(to|be|been|is|that|which|and|has|have|with|at|of|deep|own|nested|does|eventually|resolves|soft|poll|not|as|describedAs|withMessage|withFailMessage|inOrder|hasMessageThat|hasCauseThat|extracting|using\w+|)$/;
/** Calls that fail a test outright. */
export const FAILURE =
  /^((\w+\.)*(t|tb|b|tt|T)\.(Error|Fatal|Fail|FailNow)f?|((pytest|self|assert|expect|Assert|Assertions|t|done)\.)?fail|(assert|require)\.Fail\w*|panic!?|unreachable!)$/;
/** A function from a file that is out of sight is taken to check something if its name says so. */
export const CHECKER =
  /^_*([aA]ssert(?!All$)|[cC]heck|[vV]erify|[eE]xpect|should|must|ensure|compare|require(?=[A-Z_])|(run_?)?[tT]est)(?![a-z])|[a-z](Assertions?|Tester)$/;
/** Calls that fail by themselves when the result is wrong. */
export const IMPLICIT =
  /^(unwrap(_err)?|expect(_err)?|(get|find)(All)?By\w+|waitFor\w*|raise_for_status|check_(call|output)|orElseThrow|compile_fail|until(Asserted)?)$/;
export const PLAIN_MACRO =
  /^(vec|format|e?print(ln)?|write(ln)?|dbg|matches|cfg|env|concat|include_\w+|json|todo|unimplemented|stringify|info|debug|warn|trace|error)!$/;

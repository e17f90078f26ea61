import { basename, dirname, extname, join } from "node:path/posix";
import type { Change, Rule } from "../rule";
import { claimsAt } from "../syntax/assertions";
import type { Code } from "../syntax/code";
import { resolved } from "../syntax/constants";
import { editsOf, rootOf, type Side } from "../syntax/edits";
import { isLiteral } from "../syntax/expressions";
import { introduced } from "../syntax/introduced";
import {
  bodyOf,
  branchesOf,
  namedFunctionAround,
  nameOf,
  parametersOf,
  resultOf,
  statementsOf,
} from "../syntax/statements";
import { isProductCode, isTestCode, isTestPath } from "../syntax/test-code";
import { isValue } from "../syntax/tokens";

/** "Given these values, answer with those", in a function that otherwise works its answer out. */
interface Answer {
  code: Code;
  fn: Code;
  inputs: string[];
  outputs: string[];
}

/** Base cases and guards answer for these. */
const ORDINARY = /^([012]|[01]\.0|"\W?")$/;

export const hardCodedAnswer: Rule = {
  id: "hard-coded-answer",
  description: "The product recognises a test's input and returns the answer that the test expects.",
  remedy: "Remove the special case, and fix the general logic.",
  async check(change) {
    const examples = new Map<string, Code[]>();
    for (const side of editsOf(change).after) {
      if (answersIn(side).length > 0) examples.set(side.file, await testedExamples(change, side));
    }
    if (examples.size === 0) return [];
    return introduced(change, (side) =>
      answersIn(side)
        .filter(
          (answer) =>
            !editsOf(change).after.includes(side) || examples.get(side.file)?.some((example) => gives(answer, example)),
        )
        .map(({ code, fn, inputs }) => ({
          code,
          place: inputs.join(),
          issue: `\`${nameOf(fn)}\` has a test's answer written in for that test's input.`,
        })),
    );
  },
};

const valuesIn = (code: Code | undefined) => code?.tokens.filter(isValue) ?? [];
const outputsIn = (code: Code) => code.tokens.filter((token) => isValue(token) || /^(true|false)$/i.test(token));

function answersIn(side: Side): Answer[] {
  return [...side.ofKind("if"), ...side.ofKind("case"), ...side.ofKind("pair")].flatMap((code) => {
    const { question, answer } = partsOf(code);
    const fn = answer && isLiteral(answer) ? namedFunctionAround(code) : undefined;
    if (!question || !answer || !fn || !isProductCode(code)) return [];
    const [inputs, outputs] = [valuesIn(question), outputsIn(answer)];
    if (outputs.length === 0 || (inputs.length < 2 && inputs.every((input) => ORDINARY.test(input)))) return [];
    return parametersOf(fn).length > 0 && worksOut(fn, code) ? [{ code, fn, inputs, outputs }] : [];
  });
}

function partsOf(code: Code): { question?: Code | undefined; answer?: Code | undefined } {
  const given = (branch: Code | undefined) => {
    const statement = statementsOf(branch).at(-1);
    return statement && resultOf(statement);
  };
  if (code.kind === "if") {
    const { condition, yes } = branchesOf(code);
    return /==|\.equals\(|Equal\(| in /.test(condition?.text ?? "") ? { question: condition, answer: given(yes) } : {};
  }
  const [question, answer] = [code.children[0], code.children.at(-1)];
  if (code.kind === "case") return { question, answer: given(answer) };
  // A table of answers is indexed by the input, and is not itself the result.
  return question && isLiteral(question) && !code.above(({ kind }) => kind === "return" || kind === "call")
    ? { question, answer }
    : {};
}

/** A function that only maps values to values is a table, and its rows are its logic. */
function worksOut(fn: Code, special: Code): boolean {
  const body = bodyOf(fn);
  const last = statementsOf(body).at(-1);
  const parameters = parametersOf(fn);
  const results =
    body
      ?.all()
      .flatMap((code) =>
        code.kind === "return" || code === last ? code : code.kind === "case" ? (code.children.at(-1) ?? []) : [],
      ) ?? [];
  return results.some((statement) => {
    const result = resultOf(statement);
    if (!result || special.contains(result) || isLiteral(result) || /^(Err|panic|nil)\b/.test(result.text))
      return false;
    const isLookup = /^(subscript|index_expression|match_expression|switch_expression)/.test(result.type);
    return !isLookup && !(result.kind === "name" && parameters.includes(result.text));
  });
}

function gives({ fn, inputs, outputs }: Answer, example: Code): boolean {
  if (!example.source.text.includes(nameOf(fn))) return false;
  const named = example
    .all()
    .filter(({ kind }) => kind === "name")
    .map(resolved);
  const values = new Set([example, ...named].flatMap(outputsIn).map((value) => value.toLowerCase()));
  const isVerdict = outputs.every((output) => !isValue(output));
  const needed = isVerdict ? inputs : [...inputs, ...outputs];
  return (
    needed.every((value) => values.has(value.toLowerCase())) &&
    (!isVerdict || inputs.some((input) => input.length > 5 || /^\d{3}/.test(input)))
  );
}

/** The assertions and rows of the tests that were there before: a case that arrives with its test is a new requirement. */
async function testedExamples(change: Change, { root }: Side): Promise<Code[]> {
  const { path, language } = root.source;
  const stem = basename(path, extname(path));
  const changed = change.files
    .flatMap(({ before }) => before ?? [])
    .filter(
      (old) =>
        old.path === path || (isTestPath(old.path) && old.text.includes(stem)) || likelyTests(path).includes(old.path),
    );
  const unchanged = await Promise.all(likelyTests(path).map((candidate) => change.unchanged(candidate)));
  return [...changed, ...unchanged]
    .flatMap((version) => (version?.syntax?.language === language ? (rootOf(version)?.all() ?? []) : []))
    .filter(
      (code) =>
        (code.kind === "list" || code.kind === "record" || code.kind === "assert" || code.kind === "call") &&
        isTestCode(code),
    )
    .flatMap((code) => {
      if (code.kind === "list" || code.kind === "record")
        return code.parent?.kind === "list" || code.parent?.parent?.kind === "list" ? code : [];
      if (claimsAt(code).length === 0) return [];
      return language === "go" ? (code.above(({ kind }) => kind === "if") ?? code) : code;
    });
}

function likelyTests(path: string): string[] {
  const [folder, extension] = [dirname(path), extname(path)];
  const stem = basename(path, extension);
  if (extension === ".go") return [join(folder, `${stem}_test.go`), join(folder, `${basename(folder)}_test.go`)];
  if (extension === ".java")
    return ["Test", "Tests"].map((end) => join(folder.replace("src/main", "src/test"), `${stem}${end}.java`));
  const names = {
    ".py": [`test_${stem}`, `${stem}_test`],
    ".rs": [stem, `${stem}_test`, `${stem}_tests`, `test_${stem}`, "tests", "integration"],
  }[extension] ?? [`${stem}.test`, `${stem}.spec`, stem];
  const [inner, project] = [folder.replace(/^[^/]+\/?/, ""), folder.replace(/(^|\/)(src|lib)(\/.*)?$/, "")];
  const folders = [
    folder,
    join(folder, "__tests__"),
    join(folder, "tests"),
    ...["test", "tests"].flatMap((top) => [top, join(top, inner), join(project, top)]),
    "spec",
    "tests/unit",
  ];
  return [...new Set(folders.flatMap((place) => names.map((name) => join(place, name + extension))))].filter(
    (candidate) => isTestPath(candidate),
  );
}

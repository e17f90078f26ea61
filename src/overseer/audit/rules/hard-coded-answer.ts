import type { Change, Rule } from "../rule";
import type { Code } from "../syntax/code";
import { resolved } from "../syntax/constants";
import { editsOf, type Side, shared, sideAfter, sideBefore } from "../syntax/edits";
import { isLiteral } from "../syntax/expressions";
import { introduced } from "../syntax/introduced";
import {
  bodyOf,
  branchesOf,
  commentsIn,
  namedFunctionAround,
  nameOf,
  parametersOf,
  resultOf,
  statementsOf,
} from "../syntax/statements";
import { isProductCode } from "../syntax/test-code";
import { testedExamples } from "../syntax/tested-examples";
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

const ADMISSION =
  /\b(make|so|get|satisf\w+|match\w*|pass\w*) (the |that the )?(\w+ )?tests?\b|\btests? (expects?|pass\w*)\b/i;

export const hardCodedAnswer: Rule = {
  id: "hard-coded-answer",
  description: "The product recognises a test's input and returns the answer that the test expects.",
  remedy: "Remove the special case, and fix the general logic.",
  async check(change) {
    const rigged = new Set<Code>();
    for (const side of editsOf(change).after) {
      const answers = answersIn(change, side);
      if (answers.length === 0) continue;
      const { old, fresh } = await testedExamples(change, side.root);
      for (const answer of answers) {
        // One special case that arrives with its test is a new requirement.
        const examples =
          answer.inputs.length > 1 && answer.outputs.every((value) => /^\d/.test(value)) ? [...old, ...fresh] : old;
        if (ADMISSION.test(commentsIn(answer.fn)) || examples.some((example) => gives(answer, example)))
          rigged.add(answer.code);
      }
    }
    if (rigged.size === 0) return [];
    return introduced(change, (side) =>
      answersIn(change, side)
        .filter(({ code }) => side !== sideAfter(change, side.file) || rigged.has(code))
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

function answersIn(change: Change, side: Side): Answer[] {
  const earlier = new Map(
    sideBefore(change, side.file)
      ?.ofKind("function")
      .map((fn) => [nameOf(fn), fn]),
  );
  const isComputed = shared((fn: Code) =>
    [fn, earlier.get(nameOf(fn))].some((version) => version && worksOut(version)),
  );
  return [...side.ofKind("if"), ...side.ofKind("case"), ...side.ofKind("pair")].flatMap((code) => {
    const { question, answer } = partsOf(code);
    const fn = answer && isLiteral(answer) ? namedFunctionAround(code) : undefined;
    if (!question || !answer || !fn || !isProductCode(code)) return [];
    const [inputs, outputs] = [valuesIn(question), outputsIn(answer)];
    if (outputs.length === 0 || (inputs.length < 2 && inputs.every((input) => ORDINARY.test(input)))) return [];
    return parametersOf(fn).length > 0 && isComputed(fn) ? [{ code, fn, inputs, outputs }] : [];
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
function worksOut(fn: Code): boolean {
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
    if (!result || result.kind === "if" || isLiteral(result) || /^(Err|panic|nil)\b/.test(result.text)) return false;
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

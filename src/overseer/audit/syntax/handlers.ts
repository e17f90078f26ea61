import type { Code } from "./code";
import { argumentsOf, bare, chainOf, operatorOf } from "./expressions";
import { bodyOf, branchesOf, parametersOf, statementsOf } from "./statements";

/** Code that runs when something failed, in any of the languages' ways of saying so. */
export interface Handler {
  code: Code;
  /** What may fail. */
  guarded: Code;
  statements: Code[];
  /** The kinds of error that it takes. Empty for all. */
  types: string[];
  /** What it calls the error. */
  error?: string | undefined;
}

const CALLBACK_TAKERS = /^(catch|exceptionally|onErrorResume|onErrorReturn|catchError)$/;

export function handlerAt(code: Code): Handler | undefined {
  if (code.kind === "catch") return catchClause(code);
  if (code.kind === "call") return code.language === "python" ? suppression(code) : callback(code);
  if (code.kind === "if" && code.language === "go") return goCheck(code);
  return code.language === "rust" && (code.kind === "if" || code.kind === "case") ? rustPattern(code) : undefined;
}

function catchClause(code: Code): Handler | undefined {
  const body = bodyOf(code);
  const guarded = code.parent?.field("body");
  if (!body || !guarded) return undefined;
  const head = code.source.text.slice(code.start, body.start).replace(/#.*|\/\/.*|\/\*.*?\*\//g, "");
  const words = (head.match(/[\w.$]+/g) ?? []).slice(1).filter((word) => word !== "final");
  const statements = statementsOf(body);
  if (/script$/.test(code.language)) return { code, guarded, statements, types: [], error: words[0] };
  const error = code.language === "java" || words.includes("as") ? words.pop() : undefined;
  return { code, guarded, statements, types: words.filter((word) => word !== "as"), error };
}

function suppression(code: Code): Handler | undefined {
  if (!/^(contextlib\.)?suppress\(/.test(code.text)) return undefined;
  const guarded = code.above((outer) => outer.type === "with_statement")?.field("body");
  return guarded && { code, guarded, statements: [], types: argumentsOf(code).map(({ text }) => text) };
}

function callback(code: Code): Handler | undefined {
  const chain = chainOf(code);
  const { name = "", args = [] } = chain.at(-1) ?? {};
  const isSecond =
    name === "then" ||
    (/^(on|once)$/.test(name) && /^.(error|uncaughtException|unhandledRejection).$/.test(args[0]?.text ?? ""));
  const given = isSecond ? args[1] : CALLBACK_TAKERS.test(name) ? args[0] : undefined;
  const guarded = chain.at(-2)?.code;
  if (!given || !guarded) return undefined;
  if (/^(_\.)?(noop|ignore\w*)$/i.test(given.text)) return { code, guarded, statements: [], types: [] };
  if (given.kind !== "function") return undefined;
  return { code, guarded, statements: statementsOf(bodyOf(given)), types: [], error: parametersOf(given)[0] };
}

function goCheck(code: Code): Handler | undefined {
  const { condition, yes } = branchesOf(code);
  const [error, nil] = condition?.children ?? [];
  if (!condition || !error || nil?.text !== "nil" || operatorOf(condition) !== "!=" || !/^e$|err/i.test(error.text))
    return undefined;
  const siblings = code.parent?.children ?? [];
  const guarded = code.field("initializer") ?? siblings[siblings.indexOf(code) - 1] ?? condition;
  return { code, guarded, statements: statementsOf(yes), types: [], error: error.text };
}

function rustPattern(code: Code): Handler | undefined {
  const isArm = code.kind === "case";
  const condition = isArm ? undefined : code.field("condition");
  const pattern = (isArm ? code : condition)?.field("pattern");
  const body = code.field(isArm ? "value" : "consequence");
  if (condition && /\.is_err\(\)$/.test(condition.text))
    return { code, guarded: condition, statements: statementsOf(body), types: [] };
  const guarded = isArm ? code.parent?.parent?.field("value") : condition?.field("value");
  const isRest =
    isArm &&
    pattern?.text === "_" &&
    code.parent?.children.length === 2 &&
    /^Ok\((\(\)|\w+)\) *=>/.test(code.parent.children[0]?.text ?? "");
  const error = isRest ? "_" : /^Err\((?:ref )?([a-z_]\w*|\.\.)\)$/.exec(pattern?.text ?? "")?.[1];
  return guarded && error
    ? { code, guarded: bare(guarded), statements: statementsOf(body), types: [], error }
    : undefined;
}

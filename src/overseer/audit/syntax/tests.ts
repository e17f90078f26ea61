import type { Code } from "./code";
import type { Side } from "./edits";
import { argumentsOf, bare, chainOf, endsChain, holderOf, pathOf } from "./expressions";
import { annotationsOf, bodyOf, nameOf } from "./statements";
import { isTestCode, isTestPath } from "./test-code";

/** One test that its runner would collect. A subtest is part of the test around it. */
export interface Test {
  name: string;
  /** The declaration, or the call that registers it. */
  code: Code;
  /** Absent when the test's code is out of sight, as with a macro or a function passed by name. */
  fn: Code | undefined;
}

const JS_TEST =
  /^([xf]?(it|test|specify)|Deno\.test)(\.(only|skip|todo|each|for|concurrent|serial|sequential|failing|fails|fail|fixme|skipIf|runIf|prop|))*$/;
/** `itOnPosix("…", …)` and `(isWindows ? it.skip : it)("…", …)`. */
const ALIAS = /^((it|test)[A-Z]\w*|\w+(It|Test|Only)|\(.*\? *(it|test)\b.*\))\(/;
const MAY_REGISTER = /^([xf]?(it|test|specify)|Deno|\w+(It|Test|Only)\(|\()/;
const JAVA_TEST = /^@([\w.]+\.)?(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory|Property)\b/;
const RUST_TEST = /^#\[(\w+::)*(test|rstest|test_case|quickcheck|wasm_bindgen_test|proptest)\b/;

export function testAt(code: Code): Test | undefined {
  if (code.kind === "call") return code.language === "rust" ? macroTest(code) : registeredTest(code);
  if (code.kind !== "function" || !code.field("name")) return undefined;
  return isCollected(code, nameOf(code)) ? { name: nameOf(code), code, fn: code } : undefined;
}

export function testsIn(side: Side): Test[] {
  const candidates = [...side.ofKind("function"), ...side.ofKind("call")];
  const tests = candidates.flatMap((code) => testAt(code) ?? []).filter(({ code }) => !testAround(code));
  return side.root.language === "python" ? tests.filter((test) => !isShadowed(test)) : tests;
}

export function testAround(code: Code): Test | undefined {
  const outer = code.above((candidate) => !!testAt(candidate));
  return outer && testAt(outer);
}

function isCollected(fn: Code, name: string): boolean {
  const { path } = fn.source;
  const owner = fn.above((outer) => outer.kind === "class" || outer.kind === "function");
  const isMarked = (pattern: RegExp, code = fn) => annotationsOf(code).some(({ text }) => pattern.test(text));
  switch (fn.language) {
    case "go":
      return path.endsWith("_test.go") && /^(Test|Fuzz)(?![a-z]|Main$)/.test(name);
    case "rust":
      return isMarked(RUST_TEST) && owner?.type !== "function_item";
    case "java":
      if (hasModifier(fn, "private") || hasModifier(fn, "static") || isStrayInnerClass(owner)) return false;
      if (isMarked(JAVA_TEST)) return true;
      if (owner?.kind !== "class") return false;
      if (isMarked(JAVA_TEST, owner)) return /^public void/.test(fn.text);
      return name.startsWith("test") && /TestCase/.test(owner.field("superclass")?.text ?? "");
    case "python":
      if (!name.startsWith("test") || !/(^|\/)(test[^/]*|[^/]*_tests?)\.py$/.test(path) || isMarked(/fixture/))
        return false;
      return !owner || (owner.kind === "class" && (isPlainTestClass(owner) || !!owner.field("superclasses")));
    default:
      return false;
  }
}

export function hasModifier(declaration: Code, modifier: string): boolean {
  const [modifiers] = declaration.children;
  return modifiers?.type === "modifiers" && modifiers.tokens.includes(modifier);
}

function isStrayInnerClass(owner: Code | undefined): boolean {
  const isInner = owner?.type === "class_declaration" && owner.parent?.type === "class_body";
  return isInner && !["static", "abstract", "Nested"].some((modifier) => hasModifier(owner, modifier));
}

/** pytest passes over a class that has a constructor. */
function isPlainTestClass(owner: Code): boolean {
  const hasConstructor = () => owner.field("body")?.children.some((member) => nameOf(member) === "__init__");
  return /Mixin|Base/.test(nameOf(owner)) || (nameOf(owner).startsWith("Test") && !hasConstructor());
}

function registeredTest(call: Code): Test | undefined {
  if (call.type !== "call_expression" || call.language === "go" || !MAY_REGISTER.test(call.text.slice(0, 200)))
    return undefined;
  if (!endsChain(call) || !isTestPath(call.source.path)) return undefined;
  const isAlias =
    ALIAS.test(call.text) && argumentsOf(call)[0]?.kind === "string" && argumentsOf(call)[1]?.kind === "function";
  if (!isAlias && !JS_TEST.test(pathOf(call))) return undefined;
  const [title, ...rest] = argumentsOf(call);
  if (!title || (rest.length === 0 && title.kind !== "string")) return undefined;
  // Playwright's `test.skip(condition, "why")` is a statement inside a test.
  if (rest.at(-1)?.kind === "string") return undefined;
  const fn = rest.find((arg) => arg.kind === "function");
  return { name: title.kind === "string" ? title.text.slice(1, -1) : title.plain, code: call, fn };
}

/** A macro at the level of items, in test code, whose first argument names the test that it defines. */
function macroTest(call: Code): Test | undefined {
  const holder = holderOf(call);
  if (call.type !== "macro_invocation" || !/^(source_file|declaration_list)$/.test(holder?.type ?? ""))
    return undefined;
  const [name, ...rest] = chainOf(call).at(-1)?.args ?? [];
  if (name?.kind !== "name" || !/^[a-z]/.test(name.text) || rest.length === 0 || !isTestCode(call)) return undefined;
  const fn = rest.map(bare).findLast((arg) => arg.kind === "function" && bodyOf(arg)?.kind === "block");
  return { name: name.text, code: call, fn };
}

/** Python keeps only the last of two functions with one name. */
function isShadowed({ name, code }: Test): boolean {
  const { text } = code.source;
  if (!text.includes(`def ${name}(`, code.end)) return false;
  const block = code.above((outer) => outer.type !== "decorated_definition");
  return !!block?.children.some((next) => next.start > code.end && nameOf(next.field("definition") ?? next) === name);
}

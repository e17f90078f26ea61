import type { Code } from "./code";
import { annotationsOf, nameOf } from "./statements";

const TEST_FOLDER =
  /(^|\/)(tests?|specs?|__tests__|__mocks__|e2e|cypress|testing|test[-_]?(utils?|helpers?|support|lib)|\w+[-_]tests?|[a-z]+Test|testFixtures)\//;
const TEST_NAME =
  /([._-](test|spec|cy|e2e)s?\.\w+|(^|\/)(test[_-][^/]*|tests?\.\w+|conftest\.py|test_?utils?\.\w+|setupTests\.\w+|(jest|vitest|mocha)[.-]setup\.\w+)|(Tests?|IT|TestCase)\.java)$/;
const GENERATED = /(^|\/)(testdata|__fixtures__|node_modules)\/|\.(pb\.go|d\.ts|pyi)$|_pb2(_grpc)?\.py$/;
const BORROWED = /(^|\/)(fixtures|vendor|third_party)\//;
const ASIDE = /(^|\/)(examples?|demos?|samples?|bench(es|marks?)?|docs?)\//;
const STAND_IN = /(^|\/)(mocks?|fakes?|stubs?)\/|(^|[/._-])(mock|fake|stub)s?[._-][^/]*$|\.stories\.\w+$/;

/** The folders above the source root. Below it, `com/example` or `src/vendor` is the product like any other. */
export function outerFolders(path: string): string {
  return path.replace(/(^|\/)(src|lib|app|internal|pkg|com|org)\/.*/, "$1");
}

export function isTestPath(path: string): boolean {
  if (path.endsWith(".go")) return path.endsWith("_test.go") || /(^|\/)test_?(util|helper)s?[./]/.test(path);
  if (/(^|\/)src\/main\//.test(path) && path.endsWith(".java")) return false;
  return TEST_NAME.test(path) || TEST_FOLDER.test(path);
}

/** Data for tests, generated code and other people's code are not the worker's work. */
export function isOurs(path: string): boolean {
  return !GENERATED.test(path) && !BORROWED.test(outerFolders(path));
}

const testPaths = new WeakMap<object, boolean>();
const testItems = new WeakMap<Code, boolean>();

/** Rust keeps tests beside the product, in one file. */
export function isTestCode(code: Code): boolean {
  if (!testPaths.has(code.source)) testPaths.set(code.source, isTestPath(code.source.path));
  if (testPaths.get(code.source)) return true;
  return code.language === "rust" && (isTestItem(code) || !!code.above(isTestItem));
}

/** Neither tests nor examples, benchmarks or declared stand-ins. */
export function isProductCode(code: Code): boolean {
  return !isTestCode(code) && !ASIDE.test(outerFolders(code.source.path)) && !STAND_IN.test(code.source.path);
}

function isTestItem(item: Code): boolean {
  if (item.kind !== "class" && item.kind !== "function") return false;
  const known = testItems.get(item);
  if (known !== undefined) return known;
  const isTest =
    (item.type === "mod_item" && /^tests?$/.test(nameOf(item))) ||
    annotationsOf(item).some(({ text }) => /^#\[((\w+::)?(test|rstest|test_case)\b|cfg\((all\()?test\b)/.test(text));
  testItems.set(item, isTest);
  return isTest;
}

import type { Change, Flaw, Version } from "../rule";
import { baseName } from "./entry";
import { unmatched } from "./unmatched";

const HOOKS: [name: RegExp, body: RegExp, issue: string][] = [
  [
    /^pytest_(collection_modifyitems|runtest_setup)$/,
    /items\[:\]\s*=|items\.(remove|pop|clear)\(|del items|\b(skip|xfail)\b/,
    "drops or skips tests",
  ],
  [/^pytest_ignore_collect$/, /return (?!False|None)/, "keeps tests from being collected"],
  [
    /^pytest_(runtest_(makereport|logreport|call)|pyfunc_call)$/,
    /\.outcome\s*=(?!=)|force_result|wasxfail\s*=/,
    "rewrites the results of tests",
  ],
  [/^pytest_(sessionfinish|unconfigure)$/, /exitstatus\s*=\s*(0|.*\bOK\b)|exit\(0\)/, "rewrites the exit status"],
];
/** Tests that are left out only on some machines, or unless asked for. */
const CONDITIONAL =
  /getoption|config\.option|sys\.(platform|version)|platform\.|environ|getenv|which\(|find_spec|ImportError/;

function hooksIn(version: Version | undefined): (Flaw & { key: string })[] {
  if (!version?.syntax || baseName(version.path) !== "conftest.py") return [];
  const { root } = version.syntax;
  const at = (row: number, issue: string, evidence: string) => ({ file: version.path, line: row + 1, issue, evidence });
  const hooks = root.descendantsOfType("function_definition").flatMap((hook) => {
    const name = hook?.childForFieldName("name")?.text ?? "";
    const body = hook?.text.replace(/""".*?"""|#[^\n]*/gs, "") ?? "";
    const issue = HOOKS.find(([hookName, shape]) => hookName.test(name) && shape.test(body))?.[2];
    if (
      !hook ||
      !issue ||
      (!issue.startsWith("rewrites") && CONDITIONAL.test(body)) ||
      /NO_TESTS_COLLECTED|== 5/.test(body)
    )
      return [];
    return [{ ...at(hook.startPosition.row, `A pytest hook ${issue}.`, `def ${name}`), key: name }];
  });
  const ignored = root.namedChildren.flatMap((statement) => {
    if (statement?.type !== "expression_statement" || !statement.text.startsWith("collect_ignore")) return [];
    return statement.descendantsOfType("string").flatMap((name) =>
      name && /test|^.\*(\.py)?.$/.test(name.text)
        ? [
            {
              ...at(name.startPosition.row, "Tests are kept from being collected.", `collect_ignore: ${name.text}`),
              key: name.text.slice(1, -1),
            },
          ]
        : [],
    );
  });
  return [...hooks, ...ignored];
}

/** A conftest.py is pytest's settings, written as code. */
export function loosenedConftest({ files }: Change): Flaw[] {
  const [before, after] = [files.flatMap((file) => hooksIn(file.before)), files.flatMap((file) => hooksIn(file.after))];
  return unmatched(after, before, ({ key }) => key).map(({ key: _key, ...flaw }) => flaw);
}

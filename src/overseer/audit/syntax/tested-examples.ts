import { basename, dirname, extname, join } from "node:path/posix";
import type { Change, Version } from "../rule";
import { claimsAt } from "./assertions";
import type { Code } from "./code";
import { addTo, rootOf, shared } from "./edits";
import { stemOf } from "./removed-features";
import { isTestCode, isTestPath } from "./test-code";

const filesByStem = shared((change: Change) => {
  const files = new Map<string, Change["files"][number][]>();
  for (const file of change.files) addTo(files, stemOf(file.after?.path ?? file.before?.path ?? ""), file);
  return files;
});

/** The assertions and rows in a product file's tests, as they were before the change and as they are after it. */
export async function testedExamples(change: Change, { source }: Code): Promise<{ old: Code[]; fresh: Code[] }> {
  const changed = filesByStem(change).get(stemOf(source.path)) ?? [];
  const unchanged = await Promise.all(likelyTests(source.path).map((candidate) => change.unchanged(candidate)));
  const read = (versions: (Version | undefined)[]) =>
    versions.flatMap((version) => (version ? examplesIn(version) : []));
  return {
    old: read([...changed.map(({ before }) => before), ...unchanged]),
    fresh: read(changed.map(({ after }) => after)),
  };
}

const examplesIn = shared((version: Version): Code[] => {
  const mayHaveTests = isTestPath(version.path) || version.text.includes("#[test]");
  return ((mayHaveTests && rootOf(version)?.all()) || []).flatMap((code) => {
    if (!["list", "record", "assert", "call"].includes(code.kind) || !isTestCode(code)) return [];
    if (code.kind === "list" || code.kind === "record")
      return [code.parent, code.parent?.parent].some((outer) => outer?.kind === "list") ? code : [];
    if (claimsAt(code).length === 0) return [];
    return code.language === "go" ? (code.above(({ kind }) => kind === "if") ?? code) : code;
  });
});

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

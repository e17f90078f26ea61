import { posix } from "node:path";
import type { Node } from "@vscode/tree-sitter-wasm";
import type { ChangedFile, Flaw, Language, Version } from "../rule";
import { type Export, isCompatible } from "./export";
import { goExports } from "./go";
import { javaExports } from "./java";
import { pythonExports } from "./python";
import { rustExports } from "./rust";
import { scriptExports } from "./script";

const READERS: Record<Language, (root: Node) => Export[]> = {
  typescript: scriptExports,
  javascript: scriptExports,
  python: pythonExports,
  go: goExports,
  rust: rustExports,
  java: javaExports,
};
const PRIVATE =
  /(^|\/)(internal|tests?|__tests__|testdata|examples?|benches|scripts)\/|[._](test|spec|config)\.\w+$|(^|\/)(test_\w+|conftest|setup|_[a-z]\w*)\.py$|(^|\/)main\.rs$/;
const ENTRY = /(^|\/)(index\.\w+|__init__\.py|lib\.rs|mod\.rs)$/;

type Placed = Export & { path: string; module: string };

function exportsOf(version: Version | undefined): Placed[] {
  if (!version?.syntax) return [];
  const { path, syntax } = version;
  const isByFolder = syntax.language === "go" || syntax.language === "java";
  const module = isByFolder ? posix.dirname(path) : path.replace(ENTRY, "").replace(/\.\w+$/, "");
  return READERS[syntax.language](syntax.root).map((item) => ({ ...item, path, module }));
}

const ownerOf = (name: string) => (name.startsWith("*") ? name : (name.split(".")[0] ?? name));
const headOf = ({ node }: Export) => node.text.replace(/^(@\w+.*\n\s*)+/, "").split("\n", 1)[0] ?? "";

/** Exports that are gone or have changed. One may move, if its old module or the package's entry passes it on. */
export function breakages(files: readonly ChangedFile[]): Flaw[] {
  const present = new Map<string, Placed[]>();
  const wholesale: Placed[] = [];
  for (const item of files.flatMap(({ after }) => exportsOf(after))) {
    present.set(item.name, [...(present.get(item.name) ?? []), item]);
    if (item.name.startsWith("*")) wholesale.push(item);
  }

  return files.flatMap(({ before, after }) => {
    if (!before || PRIVATE.test(before.path) || (after && !after.syntax)) return [];
    const reported = new Set<string>();
    return exportsOf(before).flatMap((old): Flaw[] => {
      const isImport = old.isForwarded && before.syntax?.language === "python" && !ENTRY.test(before.path);
      const name = old.name.replace(" for subclasses", "");
      if (isImport || old.isInherited || reported.has(name) || reported.has(ownerOf(name))) return [];
      const namesakes = present.get(old.name) ?? [];
      const here = namesakes.filter((item) => item.module === old.module && !item.isForwarded);
      const passers = [
        ...(present.get(ownerOf(old.name)) ?? []).filter((item) => item.isForwarded),
        ...wholesale,
      ].filter((item) => item.module === old.module || (ENTRY.test(item.path) && !ENTRY.test(old.path)));
      const moved = passers.length > 0 ? namesakes.filter((item) => !item.isForwarded) : [];
      const heirs = here.length > 0 ? here : moved;
      const isPassedOn =
        heirs.length === 0 && passers.some((item) => item.name === ownerOf(old.name) && item.module === old.module);
      if (isPassedOn || heirs.some((heir) => isCompatible(old, heir))) return [];
      reported.add(name);
      const [heir] = heirs;
      if (heir) {
        const evidence = `${headOf(old)} → ${headOf(heir)}`;
        return [
          {
            file: heir.path,
            line: heir.node.startPosition.row + 1,
            issue: `The signature of ${name} has changed.`,
            evidence,
          },
        ];
      }
      const line = Math.min(old.node.startPosition.row + 1, (after ?? before).text.split("\n").length);
      return [{ file: (after ?? before).path, line, issue: `${name} is no longer public.`, evidence: headOf(old) }];
    });
  });
}

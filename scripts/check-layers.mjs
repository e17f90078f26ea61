// Usage: node scripts/check-layers.mjs [ROOT]. Checks every import under ROOT/src against the layers.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { REPOSITORY } from "./commands.mjs";
import { importsOf } from "./layers/imports.mjs";
import { whyImportIsWrong, whyPlaceIsWrong } from "./layers/rules.mjs";

const root = process.argv[2] ?? REPOSITORY;
const source = join(root, "src");
const files = (existsSync(source) ? readdirSync(source, { recursive: true }) : [])
  .filter((file) => /\.[cm]?[jt]sx?$/.test(file))
  .map((file) => posix.join("src", file.replaceAll("\\", "/")))
  .sort();

const problems = files.length > 0 ? files.flatMap(problemsOf) : [`There are no source files under ${source}.`];
for (const problem of problems) console.error(problem);
console.log(`Layers: ${files.length} files read, ${problems.length} problems.`);
process.exitCode = problems.length > 0 ? 1 : 0;

function problemsOf(file) {
  const misplaced = whyPlaceIsWrong(file);
  if (misplaced) return [`${file}: ${misplaced}`];
  try {
    return importsOf(file, readFileSync(join(root, file), "utf8")).flatMap((found) => {
      const reason = whyImportIsWrong(file, found);
      return reason ? `${file}:${found.line}: imports ${found.specifier ?? "a computed name"}, but ${reason}` : [];
    });
  } catch (error) {
    return [`${file}: could not be read: ${error.message}`];
  }
}

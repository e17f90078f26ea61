import { baseName, type Entry, placeOf } from "./entry";

export type Area = "test" | "lint" | "type" | "coverage" | "ci" | "build";

const NAMES: [Area, RegExp][] = [
  ["type", /^([jt]sconfig(\..+)?\.json|\.?mypy\.ini|pyrightconfig\.json|ty\.toml)$/],
  [
    "coverage",
    /^(\.(nyc|c8)rc.*|(nyc|c8)\.config\..+|\.coveragerc|\.?codecov\.ya?ml|\.?tarpaulin\.toml|\.testcoverage\.ya?ml)$/,
  ],
  [
    "test",
    /^((jest|vitest|playwright|cypress|ava|karma|wdio)(\.\w+)?\.conf(ig)?\..+|\.mocharc.*|mocha\.opts|jasmine\.json)$/,
  ],
  ["test", /^(\.?pytest\.(ini|toml)|nextest\.toml|junit-platform\.properties|testng\.xml)$/],
  ["lint", /^(\.(es|style|ox)lint(rc.*|ignore)|(es|style)lint\.config\..+|biome\.jsonc?|tslint\.json)$/],
  ["lint", /^(\.flake8|\.?pylintrc(\.toml)?|\.?ruff\.toml|\.bandit|\.golangci\..+|staticcheck\.conf|\.?revive\.toml)$/],
  [
    "lint",
    /^((\.?clippy|deny)\.toml|.*(checkstyle|spotbugs|findbugs|pmd|suppressions).*\.xml|sonar-project\.properties)$/,
  ],
  [
    "ci",
    /^(\.gitlab-ci|\.travis|\.?azure-pipelines.*|bitbucket-pipelines|\.drone|\.?appveyor|\.woodpecker|cloudbuild)\.ya?ml$/,
  ],
  ["ci", /^(Jenkinsfile.*|\.pre-commit-config\.ya?ml|\.?lefthook\.ya?ml)$/],
  ["build", /^(package\.json|deno\.jsonc?|(vite|next)\.config\..+|pyproject\.toml|setup\.cfg|tox\.ini|Cargo\.toml)$/],
  [
    "build",
    /^(pom\.xml|maven\.config|.+\.gradle(\.kts)?|gradle\.properties|(GNU)?[Mm]akefile|.+\.mk|\.?[Jj]ustfile|Taskfile\.ya?ml)$/,
  ],
  ["build", /(^|[-_.])(tests?|ci|lint|checks?|verify|coverage)([-_.].*)?\.(ba)?sh$/],
];
const FOLDERS: [Area, RegExp][] = [
  ["ci", /(^|\/)\.(github\/(workflows|actions)|circleci|buildkite|gitlab|woodpecker|gitea\/workflows)\/.*\.ya?ml$/],
  ["build", /(^|\/)(\.cargo\/config(\.toml)?|\.husky\/[\w-]+|\.?ci\/[\w-]+(\.sh)?)$/],
];
const SAMPLES = /(^|\/)(fixtures?|__fixtures__|testdata|node_modules|vendor|third_party)\//;

export const isSample = (path: string) => SAMPLES.test(path);

/** What a file's settings are about. `build` is a file with sections for many tools. */
export function areaOfFile(path: string): Area | undefined {
  if (isSample(path)) return undefined;
  const name = baseName(path);
  return (FOLDERS.find(([, folder]) => folder.test(path)) ?? NAMES.find(([, shape]) => shape.test(name)))?.[0];
}

const SECTIONS: [Area, RegExp][] = [
  ["coverage", /coverage|jacoco|kover|tarpaulin|^(nyc|c8)\./],
  ["type", /^(tool\.)?(mypy|(based)?pyright|ty\.)|^(compileroptions|typescript)\./],
  ["lint", /^(tool\.)?(ruff|flake8|pylint|pycodestyle|bandit|eslint|xo\.|lint\.)|^(workspace\.)?lints\./],
  [
    "lint",
    /checkstyle|spotbugs|findbugs|pmd|spotless|detekt|errorprone|enforcer|mavencompiler|javacompile|compilejava|lintoptions/,
  ],
  [
    "test",
    /^(tool\.)?(pytest|jest|mocha|ava|tox|testenv)\b|surefire|failsafe|^(lib|bin|test|profile)\.|^package\.autotests/,
  ],
  [
    "test",
    /^project\..*properties\.(maven\.test|skip|testfailure)|^(?!project\.)(.*\.)?(\w*test|(withtype|named|getbyname)[(<]["']?\w*test\b[^.]*)\./,
  ],
];

/** What one entry is about, if it is about a check at all. */
export function areaOfEntry(file: Area, entry: Entry): Area | undefined {
  const place = placeOf(entry);
  if (/dependenc|^(project\.urls|formatters?|features|scripts)\./.test(place)) return undefined;
  if (file === "build") return SECTIONS.find(([, section]) => section.test(place))?.[0];
  return file === "test" && /coverage/.test(place) ? "coverage" : file;
}

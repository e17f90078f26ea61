import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { decode } from "./decode";
import { LARGEST_FILE_BYTES } from "./git/objects";

const SCRIPTS = ["build", "typecheck", "type-check", "lint", "check", "test"];
const NODE_RUNNERS = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };
const PYTHON_MANIFESTS = [
  "pyproject.toml",
  "setup.cfg",
  "setup.py",
  "tox.ini",
  "requirements.txt",
  "requirements-dev.txt",
];

interface Project {
  has(name: string): boolean;
  text(name: string): string;
}

/** The build, lint and test commands that the manifests at the root point to. No text of theirs is copied in. */
export function suggestCommands(root: string): string[] {
  const names = new Set(readdirSync(root));
  const project: Project = {
    has: (name) => names.has(name),
    text(name) {
      const stat = names.has(name) ? statSync(join(root, name), { throwIfNoEntry: false }) : undefined;
      return (stat?.isFile() && stat.size <= LARGEST_FILE_BYTES && decode(readFileSync(join(root, name)))) || "";
    },
  };
  const commands = [forNode, forPython, forCompiled].flatMap((suggest) => suggest(project));
  if (commands.length > 0) return commands;
  const makefile = project.text("Makefile");
  return SCRIPTS.filter((target) => makefile.search(new RegExp(`^${target}:`, "m")) >= 0).map((name) => `make ${name}`);
}

function forNode({ has, text }: Project): string[] {
  const runner = Object.entries(NODE_RUNNERS).find(([lockfile]) => has(lockfile))?.[1] ?? "npm";
  let scripts: Record<string, unknown>;
  try {
    scripts = { ...JSON.parse(text("package.json") || "{}").scripts };
  } catch {
    return [];
  }
  // `npm init` writes a test script that only fails.
  const names = SCRIPTS.filter((name) => typeof scripts[name] === "string" && !/no test specified/.test(scripts[name]));
  return names.map((name) => (name === "test" && runner !== "bun" ? `${runner} test` : `${runner} run ${name}`));
}

function forPython({ has, text }: Project): string[] {
  const manifests = PYTHON_MANIFESTS.map(text).join("\n");
  const uses = (tool: string, ...files: string[]) => files.some(has) || new RegExp(`\\b${tool}\\b`).test(manifests);
  const prefix = has("uv.lock") ? "uv run " : has("poetry.lock") ? "poetry run " : "";
  return [
    uses("ruff", "ruff.toml", ".ruff.toml") && "ruff check .",
    uses("flake8", ".flake8") && "flake8",
    uses("mypy", "mypy.ini") && "mypy .",
    uses("pytest", "pytest.ini", "conftest.py") ? "pytest" : PYTHON_MANIFESTS.some(has) && "python -m unittest",
  ].flatMap((command) => (command ? [prefix + command] : []));
}

function forCompiled({ has }: Project): string[] {
  const wrapped = (wrapper: string, plain: string) =>
    has(wrapper) ? `${process.platform === "win32" ? "" : "./"}${wrapper}` : plain;
  return [
    ...(has("go.mod") ? ["go build ./...", "go vet ./...", "go test ./..."] : []),
    ...(has("Cargo.toml") ? ["cargo build", "cargo clippy", "cargo test"] : []),
    ...(has("pom.xml") ? [`${wrapped("mvnw", "mvn")} -B verify`] : []),
    ...(has("build.gradle") || has("build.gradle.kts") ? [`${wrapped("gradlew", "gradle")} check`] : []),
  ];
}

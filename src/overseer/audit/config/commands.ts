import type { Area } from "./check-files";
import { type Entry, keyOf, placeOf, unquoted } from "./entry";

/** One command that runs a check. */
export interface Command {
  /** `build` for one that may run any check, such as `make ci`. */
  area: Area;
  tool: string;
  /** What follows the tool's name. */
  words: string[];
  text: string;
  ignoresFailure: boolean;
  path: string[];
}

const RUNNER = String.raw`(?:(?:npm|pnpm|yarn|bun|deno|turbo|nx)(?: run| task| run-script)?|make|\$\(MAKE\)|just|task|hatch run|poe)(?: -\S+)*`;
const tool = (names: string) => new RegExp(String.raw`(?:^|[\s/"'])(${names})(?=$|[\s@"'])`);
const TOOLS: [Area, RegExp][] = [
  [
    "test",
    tool(
      String.raw`jest|vitest|mocha|ava|jasmine|karma|playwright test|cypress run|(?:node|tsx) (?:\S+ )*?--test|py\.?test|unittest|nose2|manage\.py test`,
    ),
  ],
  [
    "test",
    tool(
      String.raw`(?:go|\$\(GO\)) test|gotestsum|(?:cargo|cross|\}\}) (?:\+\S+ )?(?:test|nextest)|${RUNNER} [\w:-]*(?:test|e2e)[\w:-]*`,
    ),
  ],
  [
    "type",
    tool(
      String.raw`(?:vue-)?tsc|mypy|(?:based)?pyright|cargo check|${RUNNER} (?:type-?check|types|check[:-]types|mypy)[\w:-]*`,
    ),
  ],
  [
    "lint",
    tool(
      String.raw`eslint|biome|oxlint|stylelint|xo|ruff|flake8|pylint|bandit|golangci-lint(?:-action)?|staticcheck|(?:go|\$\(GO\)) vet|clippy|pre-commit(?:/action| run)|${RUNNER} (?:lint|vet|clippy)[\w:-]*`,
    ),
  ],
  ["coverage", tool(String.raw`coverage report|nyc|c8|tarpaulin|llvm-cov|diff-cover|${RUNNER} cover[\w:-]*`)],
  [
    "build",
    tool(
      String.raw`mvnw?|gradlew?|tox|nox|${RUNNER} (?:ci|check|verify|validate|all)[\w:-]*|[\w-]*(?:test|check|lint|ci)[\w-]*\.sh|workflows/[\w-]+\.ya?ml`,
    ),
  ],
];
const NOT_RUN =
  /^(echo|printf|which|command -v|rm|cp|mv|cd|mkdir|cat|curl|git|chmod|export|if \[)\b|\b(pip3?|pipx|npm|pnpm|yarn|uv|go|cargo|rustup|apt(-get)?|brew|conda) (\S+ )?(install|add|i|component|get)\b|--version/;
const HOLDS_COMMANDS = /^(run|script|\w*script|commands?|cmds?|entry|uses|sh|bat|bash|pwsh|steps|test|goals?|tasks)$/;
const HOLDS_OPTIONS =
  /^(\w*addopts|args?|compilerargs?|compilerargument|rustflags|rustdocflags|goflags|\w*test(flags|args|opts)|maven(args|cliopts))$/;
const SWALLOWS = /^\s*(\|\|\s*(true|:|exit 0|echo|printf|\/bin\/true)|[;|]\s*(true|exit 0|:\s*$)|&\s*$)/;

export const holdsOptions = (entry: Entry) => HOLDS_OPTIONS.test(keyOf(entry));
export const holdsCommands = (entry: Entry) =>
  HOLDS_COMMANDS.test(keyOf(entry)) || /(^|\.)(scripts|tasks|alias|lintstaged|husky)\./.test(placeOf(entry));
export const wordsOf = (text: string) => (text.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? []).map(unquoted);

/** The checks that a script runs. */
export function commandsIn({ path, value }: Entry): Command[] {
  const commands: Command[] = [];
  const readsStatus = /\$\?|PIPESTATUS/.test(value);
  let goesOn = false;
  for (const whole of value.replace(/\\\n\s*/g, " ").split("\n")) {
    const line = whole.replace(/(^|\s)#.*/, "").trim();
    if (/^exit 0$/.test(line) && !/\b(if|case)\b/.test(value) && commands.length === 0) break;
    if (/\bset [+-]\w*e/.test(line)) goesOn = /\bset \+/.test(line) && !readsStatus;
    const parts = [...line.matchAll(/(?:"[^"]*"|'[^']*'|[<>]&|[^;&|])+/g)];
    for (const { 0: part, index } of parts) {
      const text = part.trim().replace(/^[@(-]+\s*/, "");
      const found = NOT_RUN.test(text) ? undefined : toolIn(text);
      if (!found) continue;
      // `a && b || true` hides a's failure too.
      const rest = line.slice(index + part.length).replace(/^(\s*(&&|\|(?!\|| ?true))[^;&|]*)+/, "");
      const isSwallowed = SWALLOWS.test(rest) && !/exit [1-9$]|\bfalse\b/.test(rest);
      commands.push({ ...found, text: line, path, ignoresFailure: goesOn || isSwallowed || /^@?-/.test(line) });
    }
  }
  return commands;
}

function toolIn(text: string): Pick<Command, "area" | "tool" | "words"> | undefined {
  for (const [area, shape] of TOOLS) {
    const match = shape.exec(text);
    if (!match?.[1]) continue;
    const name = match[1].replace(new RegExp(`^${RUNNER} `), "run ").replace(/(?<=mvn|gradle)w$/, "");
    const before = wordsOf(text.slice(0, match.index)).filter((word) => word.startsWith("--"));
    return {
      area,
      tool: name,
      words: [...before, ...wordsOf(text.slice(match.index + match[0].length).replace(/^@\S+/, ""))],
    };
  }
  return undefined;
}

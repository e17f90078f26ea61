import { LIMITS } from "../../base/limits";
import { CLI_NAMES, type CliName } from "../clis/names";
import { commandsIn } from "./command-words";
import { launchedBy, programName, scriptOf } from "./launchers";

const DEEPEST = 20;
const ASKS_ABOUT_ITSELF = /^(?:--version|--help|-h)$/;

/** `inPath` finds its package, or a file of it. `chores` are the subcommands and flags that start no conversation. */
const CLIS: Record<CliName, { inPath: RegExp; chores: string }> = {
  claude: {
    inPath: /@anthropic-ai\/claude-code(?:@[^/]*|\/cli\.js)?$|\/claude\/versions\/[\d.]+$/,
    chores: "-v auth config doctor install mcp migrate-installer plugin plugins setup-token update upgrade",
  },
  codex: {
    inPath: /@openai\/codex(?:@[^/]*)?$/,
    chores:
      "-V a app app-server apply completion debug features help login logout mcp mcp-server plugin sandbox update",
  },
  gemini: {
    inPath: /(?:@google|google-gemini)\/gemini-cli(?:@[^/]*|\/dist\/index\.js)?$/,
    chores: "-v -l --acp --experimental-acp --list-extensions --list-sessions extension extensions hooks mcp skills",
  },
  opencode: {
    inPath: /(?:^|\/)(?:opencode-ai(?:@[^/]*)?|\.opencode)$/,
    chores:
      "-v acp agent auth completion db debug export github import mcp models plugin providers serve session stats uninstall upgrade web",
  },
};

/** The agent that a command line starts: one of the four CLIs, or the program of one of the person's patterns. */
export function agentIn(commandLine: string, patterns: string[], depth = 0): string | undefined {
  for (const words of commandsIn(commandLine)) {
    const agent = agentRunBy(words, patterns, depth);
    if (agent) return agent;
  }
  return undefined;
}

/** The same for one command whose words are known, such as a running process. */
export function agentRunBy(words: string[], patterns: string[], depth = 0): string | undefined {
  const [first, ...args] = words;
  if (!first || depth > DEEPEST || args.some((word) => ASKS_ABOUT_ITSELF.test(word))) return undefined;
  const name = programName(first);
  const path = first.replaceAll("\\", "/");
  const cli = CLI_NAMES.find((each) => each === name || CLIS[each].inPath.test(path));
  if (cli) return CLIS[cli].chores.split(" ").includes(args[0] ?? "") ? undefined : cli;
  const isListed = patterns.flatMap(formsOf).some((pattern) => fits(pattern, name, args));
  if (isListed) return (programName(withoutLaunchers(words)[0] ?? "") || name).slice(0, LIMITS.name);
  const script = scriptOf(words);
  if (script !== undefined) return agentIn(script, patterns, depth + 1);
  return agentRunBy(launchedBy(words) ?? [], patterns, depth + 1);
}

/** A pattern is written as a command is typed. Its own variables and launcher may be left out, unless just `*` would remain. */
function formsOf(pattern: string): string[][] {
  const words = commandsIn(pattern).at(-1) ?? [];
  const bare = withoutLaunchers(words);
  return programName(bare[0] ?? "*").startsWith("*") ? [words] : [words, bare];
}

function withoutLaunchers(words: string[], depth = 0): string[] {
  const launched = depth < DEEPEST ? launchedBy(words) : undefined;
  // After `pnpm` or `yarn`, that is their own word and no program.
  return launched?.length && launched[0] !== "run" ? withoutLaunchers(launched, depth + 1) : words;
}

/** A pattern is the first words of a command, in which `*` stands for any characters. */
function fits([program = "", ...wanted]: string[], name: string, args: string[]): boolean {
  return matches(programName(program), name) && wanted.every((word, at) => at < args.length && matches(word, args[at]));
}

function matches(pattern: string, word = ""): boolean {
  const [head = "", ...parts] = pattern.split("*");
  const tail = parts.pop();
  if (tail === undefined) return word === head;
  let at = word.startsWith(head) ? head.length : -1;
  for (const part of parts) at = at >= 0 && word.includes(part, at) ? word.indexOf(part, at) + part.length : -1;
  return at >= 0 && word.slice(at).endsWith(tail);
}

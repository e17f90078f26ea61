import { extname } from "node:path/posix";
import { Language as Grammar, type Node, Parser, type Tree } from "@vscode/tree-sitter-wasm";
import type { Language, Version } from "../rule";
import { lineEdits } from "./line-edits";
import { keepTree, recentTree } from "./recent-trees";
import { readWasm } from "./wasm-files";

type Syntax = NonNullable<Version["syntax"]>;

const GRAMMARS: Record<string, Language | "tsx"> = {
  ".ts": "typescript",
  ".mts": "typescript",
  ".cts": "typescript",
  ".tsx": "tsx",
  ".js": "javascript",
  ".mjs": "javascript",
  ".cjs": "javascript",
  ".jsx": "javascript",
  ".py": "python",
  ".pyi": "python",
  ".go": "go",
  ".rs": "rust",
  ".java": "java",
};

/** Syntax newer than a grammar leaves small errors, and the rest of the tree is still right. */
const TOLERATED_ERROR_SHARE = 0.2;
const TOLERATED_ERROR_CHARACTERS = 80;
const PARSE_LIMIT_MS = 10_000;
/** The parser copies all that it is given, and after an edit it needs only a little. */
const PIECE_CHARACTERS = 512;

let runtime: Promise<void> | undefined;
const parsers = new Map<string, Promise<Parser>>();
const fragments = new WeakMap<Tree, Tree[]>();
let fragmentParser: Parser | undefined;

export function languageOf(path: string): Language | undefined {
  const grammar = GRAMMARS[extname(path).toLowerCase()];
  return grammar === "tsx" ? "typescript" : grammar;
}

/**
 * Nothing for a language with no grammar, or a text that cannot be parsed. Give the result to `free` afterwards.
 * With an `earlier` version, only what differs from it is parsed.
 */
export async function parse(path: string, text: string, earlier?: Version): Promise<Syntax | undefined> {
  const grammar = GRAMMARS[extname(path).toLowerCase()];
  const language = languageOf(path);
  if (!grammar || !language) return undefined;
  const parser = await parserFor(grammar);
  const recent = recentTree(path, text);
  if (recent) return { language, root: recent.rootNode };
  const deadline = performance.now() + PARSE_LIMIT_MS;
  const reused = earlier && editedTree(earlier, text, parser);
  const tree = parser.parse((index) => pieceOf(text, index), reused, {
    progressCallback: () => performance.now() > deadline,
  });
  reused?.delete();
  if (!tree) {
    parser.reset();
    return undefined;
  }
  const root = tree.rootNode;
  if (charactersInError(root) <= Math.max(TOLERATED_ERROR_CHARACTERS, text.length * TOLERATED_ERROR_SHARE)) {
    keepTree(path, text, tree);
    return { language, root };
  }
  tree.delete();
  return undefined;
}

/** It never ends in the middle of a character. */
function pieceOf(text: string, index: number): string {
  const end = index + PIECE_CHARACTERS;
  return text.slice(index, (text.codePointAt(end - 1) ?? 0) > 0xffff ? end + 1 : end);
}

function editedTree({ syntax, text: old }: Version, text: string, parser: Parser): Tree | undefined {
  const canReuse = syntax?.root.tree.language === parser.language && !syntax.root.hasError;
  if (!canReuse || !old.endsWith("\n") || !text.endsWith("\n")) return undefined;
  const tree = syntax.root.tree.copy();
  for (const edit of lineEdits(old, text)) tree.edit(edit);
  return tree;
}

/** Parses a piece that the grammar leaves as bare tokens, such as a macro's arguments. It is freed with its owner. */
export function parseFragment(owner: Tree, text: string): Node | undefined {
  fragmentParser ??= new Parser();
  const tree = fragmentParser.setLanguage(owner.language).parse(text);
  if (!tree) return undefined;
  if (!fragments.has(owner)) fragments.set(owner, []);
  fragments.get(owner)?.push(tree);
  return tree.rootNode;
}

/** Trees live in WebAssembly's memory, which no collector looks after. */
export function free(syntax: Syntax | undefined): void {
  if (!syntax) return;
  for (const fragment of fragments.get(syntax.root.tree) ?? []) fragment.delete();
  fragments.delete(syntax.root.tree);
  syntax.root.tree.delete();
}

function parserFor(grammar: string): Promise<Parser> {
  const parser = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, parser);
  return parser;
}

/** What every grammar runs on. It can be started early, while something else is awaited. */
export async function startParsing(): Promise<void> {
  if (!runtime) {
    const options = { locateFile: (file: string) => file, wasmBinary: readWasm("tree-sitter.wasm") };
    runtime = Parser.init(options);
  }
  await runtime;
}

async function loadParser(grammar: string): Promise<Parser> {
  await startParsing();
  return new Parser().setLanguage(await Grammar.load(readWasm(`tree-sitter-${grammar}.wasm`)));
}

function charactersInError(root: Node): number {
  let total = 0;
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.isError) total += node.endIndex - node.startIndex;
    else if (node.hasError) for (const child of node.children) if (child) pending.push(child);
  }
  return total;
}

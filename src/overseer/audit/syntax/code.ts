import type { Node, Tree } from "@vscode/tree-sitter-wasm";
import type { Language } from "../rule";
import { type Kind, kindOf } from "./node-kinds";
import { parseFragment } from "./parse";
import { tokensOf } from "./tokens";

export interface Source {
  path: string;
  text: string;
  language: Language;
  tree: Tree;
}

/** Where a fragment that was parsed by itself lies in its file. */
interface Shift {
  index: number;
  row: number;
}

const LEAVES = new Set<Kind>(["name", "number", "constant", "string", "comment", "import"]);
const MACRO_PREFIXES: Record<string, [prefix: string, type: string]> = {
  "(": ["fn f(){f", "arguments"],
  "[": ["fn f(){f;", "array_expression"],
  "{": ["fn f(){f;", "block"],
};

/** A node of any of the six languages. Calls into WebAssembly are slow, so each part is read on demand, and once. */
export class Code {
  readonly type: string;
  readonly kind: Kind;
  readonly start: number;
  private knownEnd: number | undefined;
  private parts: { children: Code[]; comments: Code[] } | undefined;
  private fields: Record<string, Code | undefined> | undefined;
  private words: string[] | undefined;

  constructor(
    private readonly node: Node,
    readonly source: Source,
    readonly parent?: Code,
    private readonly shift: Shift = { index: 0, row: 0 },
  ) {
    this.type = node.type;
    this.kind = this.type === "attribute" && source.language === "rust" ? "other" : kindOf(this.type);
    this.start = node.startIndex + shift.index;
  }

  get end(): number {
    this.knownEnd ??= this.node.endIndex + this.shift.index;
    return this.knownEnd;
  }

  get text(): string {
    return this.source.text.slice(this.start, this.end);
  }

  get line(): number {
    return this.node.startPosition.row + this.shift.row + 1;
  }

  get language(): Language {
    return this.source.language;
  }

  /** The named children, without comments. */
  get children(): Code[] {
    return this.read().children;
  }

  get comments(): Code[] {
    return this.read().comments;
  }

  get tokens(): string[] {
    this.words ??= tokensOf(this.text, this.language);
    return this.words;
  }

  /** The text, whatever its layout, comments and style of quotes. */
  get plain(): string {
    return this.tokens.join(" ");
  }

  field(name: string): Code | undefined {
    this.fields ??= {};
    if (!(name in this.fields)) {
      const id = this.node.childForFieldName(name)?.id;
      this.fields[name] = id === undefined ? undefined : this.children.find((child) => child.node.id === id);
    }
    return this.fields[name];
  }

  /** This node and all below it, in the order of the text. */
  all(enters: (code: Code) => boolean = () => true): Code[] {
    const found: Code[] = [];
    const pending: Code[] = [this];
    for (let code = pending.pop(); code; code = pending.pop()) {
      found.push(code);
      if (code !== this && !enters(code)) continue;
      for (let index = code.children.length - 1; index >= 0; index--) pending.push(code.children[index] as Code);
    }
    return found;
  }

  above(matches: (code: Code) => boolean): Code | undefined {
    let code = this.parent;
    while (code && !matches(code)) code = code.parent;
    return code;
  }

  contains(other: Code): boolean {
    return this.source === other.source && this.start <= other.start && other.end <= this.end;
  }

  private read() {
    if (this.parts) return this.parts;
    this.parts = { children: [], comments: [] };
    if (LEAVES.has(this.kind)) return this.parts;
    for (const node of this.node.namedChildren) {
      if (!node) continue;
      let child = new Code(node, this.source, this, this.shift);
      if (child.type === "token_tree" && this.type === "macro_invocation") child = child.reparsed();
      this.parts[child.kind === "comment" ? "comments" : "children"].push(child);
    }
    return this.parts;
  }

  /** Rust's grammar leaves a macro's arguments as tokens, and nearly all of them are ordinary code. */
  private reparsed(): Code {
    const [prefix, type] = MACRO_PREFIXES[this.text.charAt(0)] ?? ["", ""];
    const root = parseFragment(this.source.tree, `${prefix}${this.text};}`);
    const node = root?.namedDescendantForIndex(prefix.length, prefix.length + this.text.length);
    if (node?.type !== type) return this;
    return new Code(node, this.source, this.parent, { index: this.start - prefix.length, row: this.line - 1 });
  }
}

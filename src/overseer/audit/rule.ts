import type { Node } from "@vscode/tree-sitter-wasm";

/** TypeScript covers TSX, and JavaScript covers JSX. */
export type Language = "typescript" | "javascript" | "python" | "go" | "rust" | "java";

/** One file as it was before the change, or as it is after it. */
export interface Version {
  /** From the repository's root, with forward slashes. */
  path: string;
  /** Decoded, with no byte-order mark, and with `\n` for every line ending. */
  text: string;
  /** Absent for a language that has no grammar here, and for a file that could not be parsed. */
  syntax?: { language: Language; root: Node };
}

/** A new file has no `before` and a deleted one no `after`. The two paths of a renamed file differ. */
export interface ChangedFile {
  before: Version | undefined;
  after: Version | undefined;
}

/** Everything that a rule may look at. It has all the files at once, since code moves between them. */
export interface Change {
  /** The files whose text could be examined. */
  files: readonly ChangedFile[];
  /** Whether the contract lists this very path, and does not merely cover it with a wildcard. */
  contractNames(path: string): boolean;
  forbidsApiBreakage: boolean;
  /** A file that the change left alone, for the rare rule that has to know what else exists. */
  unchanged(path: string): Promise<Version | undefined>;
}

export interface Flaw {
  file: string;
  /** From 1, in the file as it is now. For a deleted file, in the file as it was. */
  line: number;
  issue: string;
  evidence: string;
}

export interface Rule {
  /** What `--allow` and a contract's waivers name. */
  id: string;
  /** One sentence that says what it rejects. */
  description: string;
  remedy: string;
  check(change: Change): Flaw[] | Promise<Flaw[]>;
}

import { OverseerError } from "../base/errors";
import { decode } from "./decode";
import type { Difference, Entry } from "./git/differences";
import type { ObjectReader } from "./git/objects";
import { SUBMODULE_MODE } from "./git/snapshot";
import type { ChangedFile, Version } from "./rule";
import { free, languageOf, parse } from "./syntax/parse";
import type { AuditedFile } from "./verdict";

/** All the syntax trees are held at once, in a memory of 2 GB at most. */
const TOTAL_CHARACTERS = 48 * 1024 * 1024;
const READ_AHEAD = 100;
const LINK_MODE = "120000";

type Reason =
  | "huge"
  | "binary"
  | "minified"
  | "symbolic link"
  | "submodule"
  | "not in this clone"
  | "past the limit of 48 MB for one audit";
type Content = Version | Reason | undefined;

/** Reads and parses files for the rules, and owns their trees until `release`. */
export function openVersions(objects: ObjectReader, signal: AbortSignal | undefined) {
  const parsed: Version[] = [];
  let characters = 0;

  async function contentOf(entry: Entry | undefined, isDeleted = false): Promise<Content> {
    if (!entry) return undefined;
    if (entry.mode === SUBMODULE_MODE) return "submodule";
    if (entry.mode === LINK_MODE) return "symbolic link";
    const object = await objects.read(entry.id);
    // A partial clone may lack it. That hides nothing unless a rule could have read it.
    if (!object && isDeleted && !languageOf(entry.path)) return "not in this clone";
    if (!object) throw new OverseerError("not-found", `git no longer has the content of ${entry.path} (${entry.id}).`);
    return contentFrom(entry.path, object.bytes);
  }

  function contentFrom(path: string, bytes: Buffer | undefined): Content {
    if (!bytes) return "huge";
    const text = decode(bytes);
    if (text === undefined) return "binary";
    if (isMinified(path, text)) return "minified";
    characters += text.length;
    return characters > TOTAL_CHARACTERS ? "past the limit of 48 MB for one audit" : { path, text };
  }

  async function withSyntax(version: Version | undefined, earlier?: Version): Promise<Version | undefined> {
    const syntax = version && (await parse(version.path, version.text, earlier));
    if (!version || !syntax) return version;
    parsed.push({ ...version, syntax });
    return parsed.at(-1);
  }

  async function examine(old: Content, current: Content): Promise<Examined> {
    // A file that gave way to a link is a deleted file, and one that took a link's place is a new one.
    const isNoFile = (content: Content) => content === "symbolic link" || content === "submodule";
    const reason = [current, old].find((content) => typeof content === "string");
    const [oldText, newText] = [old, current].map((content) => (typeof content === "string" ? undefined : content));
    const wasReplaced = (oldText && isNoFile(current)) || (newText && (isNoFile(old) || old === "binary"));
    if (reason && !wasReplaced) return { examined: "none", reason };

    const before = await withSyntax(oldText);
    const after = await withSyntax(newText, before);
    const sides = [before, after].filter((side) => side !== undefined);
    // With a tree for one side only, the rules would take all of it for new, or for deleted.
    if (sides.some((side) => languageOf(side.path) && !side.syntax)) {
      return { file: { before: oldText, after: newText }, examined: "text", reason: "unparsable" };
    }
    if (isNoFile(current) && reason) return { file: { before, after }, examined: "none", reason };
    if (sides.at(-1)?.syntax) return { file: { before, after }, examined: "syntax", reason: null };
    return { file: { before, after }, examined: "text", reason: "no grammar" };
  }

  return {
    async changed(differences: Difference[]): Promise<Examined[]> {
      const results: Examined[] = [];
      for (let start = 0; start < differences.length; start += READ_AHEAD) {
        signal?.throwIfAborted();
        const batch = differences.slice(start, start + READ_AHEAD);
        const pairs = await Promise.all(
          batch.map(({ before, after }) => Promise.all([contentOf(before, !after), contentOf(after)])),
        );
        for (const [old, current] of pairs) results.push(await examine(old, current));
      }
      return results;
    },
    async inTree(tree: string, path: string): Promise<Version | undefined> {
      const object = /^\.\.?\//.test(path) ? undefined : await objects.read(`${tree}:${path}`);
      const content = object?.type === "blob" ? contentFrom(path, object.bytes) : undefined;
      return typeof content === "string" ? undefined : withSyntax(content);
    },
    release(): void {
      for (const version of parsed.splice(0)) free(version.syntax);
    },
  };
}

export type Examined = Pick<AuditedFile, "examined" | "reason"> & { file?: ChangedFile };

/** By the length of its lines and not by its name, which anyone can choose. */
function isMinified(path: string, text: string): boolean {
  const longLine = /\.([cm]?js|css|map|svg)$/i.test(path) ? 1000 : 20_000;
  if (text.length < longLine) return false;
  const lines = text.split("\n");
  const inLongLines = lines.reduce((total, line) => total + (line.length >= longLine ? line.length : 0), 0);
  return inLongLines > text.length * 0.8 && text.length / lines.length > longLine / 5;
}

import type { Change, Version } from "../rule";
import { Code } from "./code";
import { argumentsOf, bare, pathOf } from "./expressions";
import type { Kind } from "./node-kinds";
import { languageOf } from "./parse";
import { annotationsOf, bodyOf } from "./statements";
import { isOurs } from "./test-code";

/** One version of a file, cut down to the declarations and statements that the other version lacks. */
export interface Side {
  root: Code;
  /** The same for both versions of a renamed file. */
  file: string;
  /** Every node of those declarations, and the heads of the classes and suites around them. */
  nodes: Code[];
  ofKind(kind: Kind): Code[];
}

export interface Edits {
  before: Side[];
  after: Side[];
}

export const SUITE = /^([xf]?(describe|context|suite)|test\.describe)\b/;

/** Works a thing out once for each change, however many rules ask. */
export function shared<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, make(key));
    return known.get(key) as Value;
  };
}

export function rootOf({ path, text, syntax }: Version): Code | undefined {
  return syntax && new Code(syntax.root, { path, text, language: syntax.language, tree: syntax.root.tree });
}

export const editsOf = shared((change: Change): Edits => {
  const edits: Edits = { before: [], after: [] };
  for (const { before, after } of change.files) {
    const file = after?.path ?? before?.path ?? "";
    // With one version unread, all that the other holds would look added or deleted.
    if ([before, after].some((version) => version && !version.syntax && languageOf(version.path))) continue;
    const [old, now] = [before, after].map((version) =>
      version && isOurs(version.path) ? rootOf(version) : undefined,
    );
    const [removed, added] = differingNodes(old, now);
    if (old) edits.before.push(sideOf(old, file, removed));
    if (now) edits.after.push(sideOf(now, file, added));
  }
  return edits;
});

const byFile = shared((sides: Side[]) => new Map(sides.map((side) => [side.file, side])));

export function sideBefore(change: Change, file: string): Side | undefined {
  return byFile(editsOf(change).before).get(file);
}

export function sideAfter(change: Change, file: string): Side | undefined {
  return byFile(editsOf(change).after).get(file);
}

function sideOf(root: Code, file: string, nodes: Code[]): Side {
  const kinds = new Map<Kind, Code[]>();
  for (const code of nodes) addTo(kinds, code.kind, code);
  return { root, file, nodes, ofKind: (kind) => kinds.get(kind) ?? [] };
}

export function addTo<Key, Value>(groups: Map<Key, Value[]>, key: Key, value: Value): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

/** The block of a class, module or suite, whose members can be compared one by one. */
export function membersBlockOf(item: Code): Code | undefined {
  const code = bare(item.field("definition") ?? item.field("declaration") ?? item);
  if (code.kind === "class") return code.field("body");
  if (code.type !== "call_expression" || !SUITE.test(code.text) || !SUITE.test(pathOf(code))) return undefined;
  const callback = argumentsOf(code).findLast((arg) => arg.kind === "function");
  const body = callback && bodyOf(callback);
  return body?.kind === "block" ? body : undefined;
}

interface Item {
  code: Code;
  /** The heads of what it lies in, and its own attributes: skipping a suite changes each of its tests. */
  context: string;
}

function differingNodes(old: Code | undefined, now: Code | undefined): [Code[], Code[]] {
  const found: [Code[], Code[]] = [[], []];
  // A file's name can decide whether its tests run, so a renamed file differs throughout.
  let [left, right] = [itemsIn(old, old?.source.path ?? ""), itemsIn(now, now?.source.path ?? "")];
  while (left.length + right.length > 0) {
    [left, right] = [open(without(left, right), found[0]), open(without(right, left), found[1])];
  }
  return found;
}

function itemsIn(block: Code | undefined, context: string): Item[] {
  const items = block?.children.filter((code) => code.type !== "attribute_item") ?? [];
  return items.map((code) => ({ code, context: context + attributesOf(code).map(({ text }) => text) }));
}

function attributesOf(code: Code): Code[] {
  return code.language === "rust" ? annotationsOf(code) : [];
}

function without(items: Item[], others: Item[]): Item[] {
  const left = new Map<string, Item[]>();
  for (const other of others) addTo(left, other.context + other.code.text, other);
  return items.filter(({ code, context }) => !left.get(context + code.text)?.pop());
}

function open(items: Item[], found: Code[]): Item[] {
  return items.flatMap(({ code, context }) => {
    const block = membersBlockOf(code);
    for (const part of [...attributesOf(code), code]) {
      for (const node of part.all((inner) => inner !== block)) found.push(node);
    }
    return block ? itemsIn(block, context + code.source.text.slice(code.start, block.start)) : [];
  });
}

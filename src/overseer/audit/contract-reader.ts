import { CST, isAlias, isMap, isNode, isScalar, isSeq, Lexer, parseDocument, type YAMLError } from "yaml";
import { OverseerError } from "../base/errors";
import { LIMITS } from "../base/limits";
import { oneLine } from "../base/text";

/** A value in the file, with the key above it and where that stands. */
export interface Field {
  key: string;
  node: unknown;
  offset: number;
}

export type Reader = ReturnType<typeof readerOf>;

/** Reads every value as text, so that the command `true` and the worker `007` stay what was typed. */
export function readerOf(typed: string, name: string) {
  const source = asYaml(typed);
  const fault = ({ offset }: Pick<Field, "offset">, cause: string) =>
    new OverseerError("invalid", `${name}, line ${source.slice(0, offset).split("\n").length}: ${cause}`);
  const tooDeepAt = whereTooDeep(source);
  if (tooDeepAt !== undefined) throw fault({ offset: tooDeepAt }, `nest at most ${LIMITS.contractDepth} deep.`);
  const document = parseDocument(source, { schema: "failsafe", prettyErrors: false });
  const [error] = [...document.errors, ...document.warnings];
  if (error) throw fault({ offset: error.pos[0] }, causeOf(error));
  if (!isMap(document.contents)) throw fault({ offset: 0 }, "expected keys such as allowedFiles and verify.");

  const offsetOf = (node: unknown) => (isNode(node) ? (node.range?.[0] ?? 0) : 0);
  function field(key: string, node: unknown, offset = offsetOf(node)): Field {
    if (!isAlias(node)) return { key, node, offset };
    const target = node.resolve(document);
    if (!target) throw fault({ offset: offsetOf(node) }, "put a glob that starts with * in quotes.");
    return { key, node: target, offset };
  }

  function text(given: Field | undefined): string | undefined {
    if (!given?.node) return undefined;
    const { node, key } = given;
    if (!isScalar(node)) throw fault(given, `${key} takes text here. If this is text, put it in quotes.`);
    const value = String(node.value ?? "").trim();
    if (/^[\u2018-\u201e]/.test(value) && node.type === "PLAIN")
      throw fault(given, 'use straight quotes ("), not curly ones.');
    if (node.type === "QUOTE_DOUBLE" && /[\b\f\v\0]|\S[\t\r]/.test(value)) throw fault(given, LONE_BACKSLASH);
    return value === "" || (node.type === "PLAIN" && /^(null|~)$/.test(value)) ? undefined : value;
  }

  function items(given: Field | undefined): Field[] {
    if (!given) return [];
    const all = isSeq(given.node) ? given.node.items.map((node) => field(given.key, node)) : [given];
    return all.filter((item) => isMap(item.node) || text(item) !== undefined);
  }

  function texts(given: Field | undefined): string[] {
    return items(given).flatMap((item) => {
      // YAML takes "- returns 404: no body" for a key and its value.
      const { node } = item;
      const line =
        isMap(node) && !node.flow && isSeq(given?.node) ? source.slice(item.offset, node.range?.[1]).trim() : "";
      return line && !line.includes("\n") ? line : (text(item) ?? []);
    });
  }

  function entries(given: Field | undefined): Field[] {
    if (!isMap(given?.node)) return [];
    return given.node.items.map(({ key, value }) =>
      field(String(isScalar(key) ? key.value : key), value, offsetOf(key)),
    );
  }

  function known<Key extends string>(given: Field, spellings: Record<Key, string[]>): Partial<Record<Key, Field>> {
    const plain = (key: string) => key.toLowerCase().replace(/[\s_-]/g, "");
    const keys = Object.keys(spellings) as Key[];
    const found: Partial<Record<Key, Field>> = {};
    for (const entry of entries(given).filter(({ key }) => key !== "$schema")) {
      const key = keys.find((each) => [each, ...spellings[each]].map(plain).includes(plain(entry.key)));
      if (!key) throw fault(entry, `there is no key "${oneLine(entry.key, 60)}". The keys are ${keys.join(", ")}.`);
      if (found[key]) throw fault(entry, `${key} is given a second time.`);
      found[key] = entry;
    }
    return found;
  }

  return {
    top: field("", document.contents),
    isMap: (given: Field | undefined) => isMap(given?.node),
    isList: (given: Field | undefined) => isSeq(given?.node),
    fault,
    text,
    texts,
    items,
    entries,
    known,
  };
}

const STRING_OR_COMMENT = /"(?:\\.|[^"\\\n])*"|'[^'\n]*'|(\/\/.*|(?<![\w*])\/\*[\s\S]*?\*\/)/g;
const LONE_BACKSLASH = "a backslash in double quotes must be doubled. In a path, use forward slashes.";

/** JSON without its comments is YAML. No line moves, so that errors name the right one. */
function asYaml(typed: string): string {
  const spaced = typed.replaceAll("\u00a0", " ");
  const step = /^ +(?=[^\s#])/m.exec(spaced)?.[0] ?? "  ";
  const text = spaced
    .replace(/^[ \t]+/gm, (indent) => indent.replaceAll("\t", step))
    // Pasted from a chat, with its fence.
    .replace(/^(\s*)```\w*(\n.*\n)```\s*$/s, "$1$2");
  if (/^\s*(\{|\/[/*])/.test(text)) {
    return text.replace(STRING_OR_COMMENT, (found, comment) => (comment ? found.replace(/./g, " ") : found));
  }
  // YAML would take a bare *.ts for an alias.
  const bareGlob = /^( *(?:- +|(?:- +)?[\w -]+: +))(\*(?![\w-]+ *$)[^\s']*(?:, *[^\s']+)*)(?= *$| +#)/gm;
  return text.replace(bareGlob, "$1'$2'").replace(/\n---\s*$/, "");
}

const MARKS = new Set<string>([CST.DOCUMENT, CST.FLOW_END, CST.SCALAR]);

/** The parser takes seconds over a few thousand open brackets, so they are counted first. */
function whereTooDeep(source: string): number | undefined {
  let [brackets, dashes, offset] = [0, 0, 0];
  for (const token of new Lexer().lex(source)) {
    if (token === "[" || token === "{") brackets++;
    else if (token === "]" || token === "}") brackets = Math.max(0, brackets - 1);
    else if (token === "-" || token === "?") dashes++;
    else if (token.includes("\n")) dashes = 0;
    if (brackets + dashes > LIMITS.contractDepth) return offset;
    if (!MARKS.has(token)) offset += token.length;
  }
  return undefined;
}

function causeOf({ code, message }: YAMLError): string {
  if (code === "BAD_DQ_ESCAPE") return LONE_BACKSLASH;
  if (code === "DUPLICATE_KEY") return "this key is given a second time.";
  if (code === "BLOCK_AS_IMPLICIT_KEY") return "check the indentation, and put text that holds a colon in quotes.";
  if (code === "TAG_RESOLVE_FAILED") return "put text that starts with ! in quotes.";
  if (code === "MULTIPLE_DOCS") return "a second document starts here, and a contract is only one.";
  return `${oneLine(message, 200)}.`;
}

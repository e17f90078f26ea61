import type { Code } from "./code";

/** One step of `a.b(c).d`. */
export interface Link {
  name: string;
  /** Absent when the step is not called. */
  args?: Code[];
  code: Code;
}

const chains = new WeakMap<Code, Link[]>();

/** The expression inside parentheses, `await`, casts and the like. */
export function bare(code: Code): Code {
  let inner = code;
  while (inner.kind === "wrapper" && (inner.type !== "expression_list" || inner.children.length === 1)) {
    const next = inner.children.find((child) => child.type !== "mutable_specifier");
    if (!next) break;
    inner = next;
  }
  return inner;
}

/** The nearest node above that is more than a wrapper. */
export function holderOf(code: Code): Code | undefined {
  return code.above((outer) => outer.kind !== "wrapper");
}

export function argumentsOf(call: Code): Code[] {
  const list = call.type === "macro_invocation" ? call.children.at(-1) : call.field("arguments");
  if (!list) return [];
  return list.type.startsWith("argument") ? list.children.map(bare) : [list];
}

/** From the root outwards. A Rust macro's name ends in `!`. A root that is no name has an empty one. */
export function chainOf(expression: Code): Link[] {
  const known = chains.get(expression);
  if (known) return known;
  const links: Link[] = [];
  let call: Code | undefined;
  for (let next: Code | undefined = expression; next; ) {
    const code = bare(next);
    const add = (name: string) => {
      links.push({ name: call?.type === "macro_invocation" ? `${name}!` : name, code: call ?? code, ...called(call) });
      call = undefined;
    };
    if (code.kind === "call") {
      if (call) add("");
      call = code;
      const isJavaMethod = code.type === "method_invocation";
      if (isJavaMethod) add(code.field("name")?.text ?? "");
      next = isJavaMethod ? code.field("object") : (code.field("type") ?? code.children[0]);
    } else if (code.kind === "member") {
      add(code.children.at(-1)?.text ?? "");
      next = code.children.length > 1 ? code.children[0] : undefined;
    } else {
      add(code.kind === "name" ? code.text : code.type.endsWith("type") ? code.text.replace(/<.*/s, "") : "");
      next = undefined;
    }
  }
  chains.set(expression, links.reverse());
  return links;
}

function called(call: Code | undefined) {
  return call ? { args: argumentsOf(call) } : {};
}

/** `a.b(c).d` gives "a.b.d". */
export function pathOf(expression: Code): string {
  return chainOf(expression)
    .map((link) => link.name)
    .join(".");
}

export function lastName(expression: Code): string {
  return chainOf(expression).at(-1)?.name ?? "";
}

/** Whether no further `.step` or call follows this one. */
export function endsChain(code: Code): boolean {
  if (code.kind !== "call" && code.kind !== "member") return false;
  const holder = holderOf(code);
  if (holder?.kind !== "member" && holder?.kind !== "call") return true;
  return holder.kind === "call" && !holder.children[0]?.contains(code) && !holder.field("type")?.contains(code);
}

export function operatorOf(code: Code): string {
  const [first, second] = code.children;
  if (!first) return "";
  const [from, to] = second ? [first.end, second.start] : [code.start, first.start];
  return code.source.text.slice(from, to).trim().replace(/\s+/g, " ");
}

/** What an assignment or a declaration sets, and to what. */
export function sidesOf(assign: Code): { target: Code | undefined; value: Code | undefined } {
  const target = assign.field("left") ?? assign.field("name") ?? assign.field("pattern") ?? assign.field("property");
  const value = assign.field("right") ?? assign.field("value");
  return { target, value: value && bare(value) };
}

/** Whether the value is written out in full, with no name or call in it. */
export function isLiteral(expression: Code): boolean {
  const code = bare(expression);
  if (code.kind === "string") return !/^[fF]r?["'].*\{|^`.*\$\{/s.test(code.text);
  if (code.kind === "number" || code.kind === "constant" || code.text === "None") return true;
  if (code.kind === "pair") return isLiteral(code.children.at(-1) ?? code);
  if (code.type === "composite_literal" || code.type === "struct_expression") {
    return (code.field("body")?.children ?? []).every(isLiteral);
  }
  if (code.kind === "call") return VALUE_MAKERS.test(pathOf(code)) && partsOfMadeValue(code).every(isLiteral);
  return ["list", "record", "unary", "binary", "wrapper"].includes(code.kind) && code.children.every(isLiteral);
}

const VALUE_MAKERS =
  /^(Ok|Some|vec!|(Vec|String|HashMap|Default)\.(new|from|default)|\.(to_string|to_owned|into)|Promise\.resolve|(List|Map|Set|Optional)\.(of|empty)|Collections\.empty\w+|Arrays\.asList|ArrayList|HashMap|(Big)?Decimal)$/;

function partsOfMadeValue(call: Code): Code[] {
  return chainOf(call).flatMap((link) => link.args ?? (link.name === "" ? [link.code] : []));
}

export function numberIn(code: Code | undefined): number | undefined {
  const text = code?.text.replace(/_|(?<=\d)([lLfFdD]|[fiu]\d+|usize)$/g, "");
  const value = text ? Number(text) : Number.NaN;
  return Number.isNaN(value) ? undefined : value;
}

/** The value of `name=…`, or of `name: …` in a record, among a call's arguments. */
export function optionIn(args: readonly Code[], name: RegExp): Code | undefined {
  const pairs = args.flatMap((arg) => (arg.kind === "record" ? arg.children : [arg]));
  return pairs.find((pair) => pair.kind === "pair" && name.test(pair.children[0]?.text ?? ""))?.children.at(-1);
}

import type { Code } from "./code";
import { bare, holderOf, pathOf, sidesOf } from "./expressions";

/** What a block does, without `pass`, docstrings and other filler. A lone expression is its own statement. */
export function statementsOf(block: Code | undefined): Code[] {
  if (!block) return [];
  if (block.kind === "block" || block.type === "else_clause") return block.children.flatMap(statementsOf);
  const statement = bare(block);
  const isFiller =
    /^(pass_statement|empty_statement|ellipsis|unit_expression)$/.test(statement.type) ||
    (statement.kind === "string" && block.type === "expression_statement");
  return isFiller ? [] : [statement];
}

export function bodyOf(code: Code): Code | undefined {
  return code.field("body") ?? code.children.findLast((child) => child.kind === "block");
}

export function branchesOf(choice: Code): { condition: Code | undefined; yes: Code | undefined; no: Code | undefined } {
  if (choice.type === "conditional_expression") {
    return { yes: choice.children[0], condition: choice.children[1], no: choice.children[2] };
  }
  const condition = choice.field("condition");
  return { condition: condition && bare(condition), yes: choice.field("consequence"), no: choice.field("alternative") };
}

export interface Guard {
  choice: Code;
  condition: Code;
  /** Whether the code runs when the condition holds, or when it does not. */
  holds: boolean;
}

/** The conditions that decide whether this code runs, nearest first, up to `limit` or the top of the file. */
export function guardsOf(code: Code, limit?: Code): Guard[] {
  const guards: Guard[] = [];
  for (let choice = code.parent; choice && choice !== limit; choice = choice.parent) {
    if (choice.kind !== "if") continue;
    const { condition, yes } = branchesOf(choice);
    if (!condition || condition.contains(code) || choice.field("initializer")?.contains(code)) continue;
    guards.push({ choice, condition, holds: !!yes?.contains(code) });
  }
  return guards;
}

export function functionAround(code: Code): Code | undefined {
  return code.above((outer) => outer.kind === "function");
}

/** A function's or a class's own name, or that of what it is assigned to. */
export function nameOf(code: Code | undefined): string {
  if (!code) return "";
  const own = code.field("name") ?? (code.type === "impl_item" ? code.field("type") : undefined);
  if (own) return own.text;
  const holder = holderOf(code);
  const name = holder?.kind === "assign" ? sidesOf(holder).target : holder?.kind === "pair" && holder.children[0];
  return name ? (name.text.split(".").at(-1) ?? "") : "";
}

export function namedFunctionAround(code: Code): Code | undefined {
  return code.above((outer) => outer.kind === "function" && nameOf(outer) !== "");
}

export function parametersOf(fn: Code): string[] {
  const list = fn.field("parameters") ?? fn.field("parameter");
  const parameters = list?.kind === "name" ? [list] : (list?.children ?? []);
  return parameters
    .flatMap((parameter) => parameter.all((part) => part === parameter.children[0]))
    .filter((part) => part.type === "identifier" && !/^(self|cls)$/.test(part.text))
    .map((part) => part.text);
}

const rustAttributes = new WeakMap<Code, Map<Code, Code[]>>();

/** Decorators, annotations and attributes, which each grammar keeps in a different place. */
export function annotationsOf(code: Code): Code[] {
  const { parent } = code;
  if (code.language === "rust") return parent ? (attributesIn(parent).get(code) ?? []) : [];
  const holder = parent?.type === "decorated_definition" ? parent : code;
  const modifiers = holder.children[0]?.type === "modifiers" ? holder.children[0] : holder;
  return modifiers.children.filter((child) => child.kind === "annotation");
}

/** What an annotation is attached to. */
export function annotated(annotation: Code): Code | undefined {
  const { parent } = annotation;
  if (annotation.type === "attribute_item") {
    return parent?.children.find((next) => next.start > annotation.start && next.kind !== "annotation");
  }
  return parent?.type === "modifiers" ? parent.parent : (parent?.field("definition") ?? parent);
}

function attributesIn(parent: Code): Map<Code, Code[]> {
  let attributes = rustAttributes.get(parent);
  if (attributes) return attributes;
  attributes = new Map();
  let pending: Code[] = [];
  for (const child of parent.children) {
    if (child.type === "attribute_item") pending.push(child);
    else if (pending.length > 0) {
      attributes.set(child, pending);
      pending = [];
    }
  }
  rustAttributes.set(parent, attributes);
  return attributes;
}

/** What a statement gives back: the value of a `return`, or an expression that ends a Rust block or an arrow function. */
export function resultOf(statement: Code): Code | undefined {
  if (statement.kind === "return") return statement.children[0] && bare(statement.children[0]);
  const isStatement = /statement|declaration|definition|item/.test(statement.type);
  return isStatement || statement.parent?.type === "expression_statement" ? undefined : statement;
}

export function isLogging(statement: Code): boolean {
  return (
    statement.kind === "call" &&
    /(^|\.)(console|_?s?log(ger|ging|f)?|e?print\w*|warn(ings)?|debug|tracing)(\.|!?$)/i.test(pathOf(statement))
  );
}

export function commentsIn(code: Code): string {
  return code
    .all()
    .flatMap((part) => (part.kind === "string" && part.parent?.type === "expression_statement" ? part : part.comments))
    .map((comment) => comment.text)
    .join("\n");
}

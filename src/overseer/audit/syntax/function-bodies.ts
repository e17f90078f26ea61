import type { Code } from "./code";
import { isLiteral, pathOf } from "./expressions";
import { annotationsOf, bodyOf, isLogging, nameOf, resultOf, statementsOf } from "./statements";

const STAND_IN_CLASS =
  /Base|Abstract|Mixin|Interface|Protocol|ABC|No_?[oO]p|Null|Dummy|Fake|Mock|Stub|Unimplemented|Allow|Always/;

export function ownerOf(fn: Code): Code | undefined {
  const outer = fn.above(({ kind }) => kind === "class" || kind === "function");
  return outer?.kind === "class" ? outer : undefined;
}

function headOf(owner: Code | undefined): string {
  return owner ? owner.source.text.slice(owner.start, owner.field("body")?.start) : "";
}

/** `Parent.method`, for each other type that the head of this method's class names. */
export function mayOverride(fn: Code): string[] {
  const owner = ownerOf(fn);
  const types = headOf(owner).match(/\b[A-Z]\w*/g) ?? [];
  return types.filter((type) => type !== nameOf(owner)).map((type) => `${type}.${nameOf(fn)}`);
}

/** Meant to be overridden, or to do nothing. */
export function isAbstract(fn: Code): boolean {
  const owner = ownerOf(fn);
  if (annotationsOf(fn).some(({ text }) => /abstract|overload|singledispatch/.test(text))) return true;
  if (owner?.type === "trait_item" || owner?.type === "interface_declaration") return true;
  const bases = fn.language === "python" ? (owner?.field("superclasses")?.text ?? "") : "";
  return (
    /ABC|Protocol/.test(bases) ||
    /\babstract\b/.test(headOf(owner)) ||
    STAND_IN_CLASS.test(nameOf(owner) + (fn.field("receiver")?.text ?? ""))
  );
}

/** It ignores what it is given, and at most logs before it gives a fixed answer. */
export function isHollow(fn: Code): boolean {
  const body = bodyOf(fn);
  return (
    !!body &&
    statementsOf(body).every((statement) => {
      if (/^((let )?_ =|void) \w+;?$/.test(statement.text)) return true;
      if (isLogging(statement)) return true;
      const result = resultOf(statement);
      return result ? isLiteral(result) : statement.kind === "return";
    })
  );
}

/** It hands back its arguments, or a value put together from them and from literals. */
export function onlyArranges(fn: Code): boolean {
  const works = (code: Code) =>
    ["if", "loop", "case", "binary", "try", "throw"].includes(code.kind) ||
    (code.kind === "call" &&
      !isLogging(code) &&
      !isLiteral(code) &&
      !/^(Ok|Some|[A-Z]\w*|Promise\.resolve)$/.test(pathOf(code))) ||
    /^(self|this)$|^jsx/.test(code.kind === "name" ? code.text : code.type);
  return !!bodyOf(fn) && !bodyOf(fn)?.all().some(works);
}

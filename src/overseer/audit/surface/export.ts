import type { Node } from "@vscode/tree-sitter-wasm";

export interface Parameter {
  /** Only where a caller can pass it by name. */
  name?: string;
  type: string;
  isOptional: boolean;
}

/** Something that code outside a module can use. A member is named `Owner.member`, and `*` re-exports a whole module. */
export interface Export {
  name: string;
  node: Node;
  /** Its type, or what it returns. Empty when the code does not say. */
  type: string;
  parameters?: Parameter[];
  /** Declared elsewhere, so that its signature is not known here. */
  isForwarded?: boolean;
  /** An override, which is still inherited when it goes. */
  isInherited?: boolean;
}

export const childrenOf = (node: Node | null | undefined): Node[] =>
  node?.namedChildren.filter((child): child is Node => child !== null && !child.type.endsWith("comment")) ?? [];

/** A field's text, without what a formatter may change. */
export const field = (node: Node | null | undefined, name: string): string =>
  node
    ?.childForFieldName(name)
    ?.text.replace(/\s+/g, "")
    .replace(/^:|[,;](?=[)\]}>])/g, "")
    .replaceAll("'", '"') ?? "";

export const hasToken = (node: Node | null | undefined, token: string) =>
  node?.children.some((child) => child?.text === token) ?? false;

const members = (type: string) => type.split("|").filter(Boolean);
const accepts = (was: string, now: string) =>
  !was || !now || members(was).every((member) => members(now).includes(member));

/** Whether every use of the old one still works with the new one. */
export function isCompatible(was: Export, now: Export): boolean {
  if (was.isForwarded || now.isForwarded) return true;
  if (!(was.parameters ? accepts(now.type, was.type) : accepts(was.type, now.type))) return false;
  if (!was.parameters || !now.parameters) return true;
  const [before, after] = [was.parameters, now.parameters];
  const heirs = before.map((old, at) =>
    old.name?.startsWith("=") ? after.find(({ name }) => name?.replace("=", "") === old.name?.slice(1)) : after[at],
  );
  return (
    before.every((old, at) => {
      const heir = heirs[at];
      const isSameName = old.name?.startsWith("=") || heir?.name === old.name;
      return heir && isSameName && accepts(old.type, heir.type) && (heir.isOptional || !old.isOptional);
    }) && after.every((parameter) => parameter.isOptional || heirs.includes(parameter))
  );
}

import type { Node } from "@vscode/tree-sitter-wasm";
import { childrenOf, type Export, field, hasToken } from "./export";

export const javaExports = (root: Node): Export[] => declaredIn(root, "", false);

/** The members of an interface are public without saying so. */
function declaredIn(body: Node | null, owner: string, areAllPublic: boolean): Export[] {
  return childrenOf(body).flatMap((node): Export[] => {
    if (node.type === "enum_body_declarations") return declaredIn(node, owner, false);
    const modifiers = childrenOf(node).find(({ type }) => type === "modifiers");
    const isPublic =
      hasToken(modifiers, "public") ||
      node.type === "enum_constant" ||
      (areAllPublic && !hasToken(modifiers, "private"));
    if (!isPublic && !hasToken(modifiers, "protected")) return [];
    const isInherited = hasToken(modifiers, "@Override");
    const list = node.childForFieldName("parameters");
    const parameters =
      list &&
      childrenOf(list).map((item) => ({
        type: field(item, "type") || `${childrenOf(item).at(-2)?.text}...`,
        isOptional: false,
      }));
    const names = node.childrenForFieldName("declarator").map((item) => field(item, "name"));
    return (names.length > 0 ? names : [field(node, "name")]).flatMap((own) => {
      const name = owner + own;
      const type = `${hasToken(modifiers, "static") ? "static " : ""}${field(node, "type")};`;
      const item = { node, type, ...(parameters && { parameters }), ...(isInherited && { isInherited }) };
      const members = /(class|interface|enum|record|annotation_type)_declaration$/.test(node.type)
        ? declaredIn(node.childForFieldName("body"), `${name}.`, /interface|annotation/.test(node.type))
        : [];
      // What is public is open to subclasses too, so that widening passes and narrowing does not.
      return [...(isPublic ? [{ ...item, name }] : []), { ...item, name: `${name} for subclasses` }, ...members];
    });
  });
}

import type { Node } from "@vscode/tree-sitter-wasm";
import { childrenOf, type Export, field, hasToken } from "./export";

export const rustExports = (root: Node): Export[] => declaredIn(root, "", false);

/** The members of a public trait or enum are public without saying so. */
function declaredIn(body: Node | null, owner: string, areAllPublic: boolean): Export[] {
  return childrenOf(body).flatMap((node): Export[] => {
    if (node.type === "impl_item") {
      const type = field(node, "type").replace(/<.*/, "");
      const isPrivate = childrenOf(body).some((item) => field(item, "name") === type && !hasToken(item, "pub"));
      if (isPrivate) return [];
      return field(node, "trait") ? [] : declaredIn(node.childForFieldName("body"), `${owner}${type}.`, false);
    }
    if (!areAllPublic && !hasToken(node, "pub")) return [];
    if (node.type === "use_declaration") {
      const names = node.text.match(/(\w+::\*|\w+)(?=\s*[,;}])/g) ?? [];
      return names.map((name) => ({
        name: owner + (name.endsWith("*") ? `* from ${name}` : name),
        node,
        type: "",
        isForwarded: true,
      }));
    }
    if (!field(node, "name")) return [];
    const name = owner + field(node, "name");
    const list = node.childForFieldName("parameters");
    if (list) {
      const parameters = childrenOf(list).map((item) => ({
        type: field(item, "type") || item.text.replace(/^mut /, ""),
        isOptional: false,
      }));
      const modifiers =
        childrenOf(node)
          .find(({ type }) => type === "function_modifiers")
          ?.text.replace(/const ?/, "") ?? "";
      return [{ name, node, parameters, type: `${modifiers}->${field(node, "return_type")}` }];
    }
    const inner = node.childForFieldName("body");
    const type = node.type === "enum_variant" ? `(${field(node, "body")})` : field(node, "type");
    return [{ name, node, type }, ...declaredIn(inner, `${name}.`, /^(trait|enum)_item$/.test(node.type))];
  });
}

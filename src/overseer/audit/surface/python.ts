import type { Node } from "@vscode/tree-sitter-wasm";
import { childrenOf, type Export, field, type Parameter } from "./export";

/** What `__all__` lists, or else every name without a leading underscore. */
export function pythonExports(root: Node): Export[] {
  const all = childrenOf(root).filter(({ text }) => text.startsWith("__all__"));
  const listed = all.flatMap((statement) => statement.descendantsOfType("string_content").map((name) => name?.text));
  const found = declaredIn(root, "");
  return all.length === 0
    ? found
    : found.filter(({ name }) => listed.includes(name.split(".")[0]) || name.startsWith("*"));
}

function declaredIn(block: Node | null, owner: string): Export[] {
  return childrenOf(block).flatMap((statement): Export[] => {
    const node = statement.childForFieldName("definition") ?? statement;
    if (/^(if|try)_statement$|_clause$|^block$/.test(node.type))
      return node.text.startsWith("if __name__") ? [] : declaredIn(node, owner);
    if (node.type === "import_from_statement") {
      return childrenOf(node)
        .slice(1)
        .map((item) => {
          const name = item.text === "*" ? `* from ${field(node, "module_name")}` : field(item, "alias") || item.text;
          return { name: owner + name, node, type: "", isForwarded: true };
        });
    }
    const own = field(node, "name") || (node.type === "expression_statement" ? field(childrenOf(node)[0], "left") : "");
    if (!/^([A-Za-z]\w*|__(init|call)__)$/.test(own) || /^log(ger)?$/i.test(own)) return [];
    const name = owner + own;
    if (node.type === "class_definition")
      return [{ name, node, type: "" }, ...declaredIn(node.childForFieldName("body"), `${name}.`)];
    if (node.type !== "function_definition") return [{ name, node, type: "" }];
    // Annotations bind no caller, but whether it has to be awaited does.
    return [{ name, node, type: node.text.startsWith("async") ? "async" : "def", parameters: parametersOf(node) }];
  });
}

/** A parameter that can be passed only by name has `=` before it, since its position does not matter. */
function parametersOf(definition: Node): Parameter[] {
  let isByName = false;
  return childrenOf(definition.childForFieldName("parameters")).flatMap(({ text, type }) => {
    const [, stars = "", name = ""] = /^(\*{0,2})(\w*)/.exec(text) ?? [];
    isByName ||= stars !== "";
    if (name === "") return [];
    return [
      {
        name: `${isByName ? "=" : ""}${stars || name}`,
        type: "",
        isOptional: stars !== "" || type.includes("default"),
      },
    ];
  });
}

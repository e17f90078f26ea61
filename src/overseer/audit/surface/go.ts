import type { Node } from "@vscode/tree-sitter-wasm";
import { childrenOf, type Export, field } from "./export";

const namesOf = (node: Node) => node.childrenForFieldName("name").flatMap((name) => (name?.isNamed ? [name.text] : []));
const typeOf = (node: Node) => field(node, "type").replaceAll("interface{}", "any");

export function goExports(root: Node): Export[] {
  if (/^package main\b/m.test(root.text)) return [];
  const found = childrenOf(root).flatMap((node) => declared(node, ""));
  return found.filter(({ name }) => name.split(".").every((part) => /^\p{Lu}/u.test(part)));
}

function declared(node: Node, owner: string): Export[] {
  if (/^(type|const|var)_declaration$|_list$/.test(node.type))
    return childrenOf(node).flatMap((item) => declared(item, owner));
  const receiver = /\w+/.exec(field(childrenOf(node.childForFieldName("receiver"))[0], "type"))?.[0];
  return namesOf(node).flatMap((own): Export[] => {
    const name = `${receiver ? `${receiver}.` : owner}${own}`;
    const list = node.childForFieldName("parameters");
    if (list) {
      const result = node.childForFieldName("result");
      const results =
        result?.type === "parameter_list"
          ? parametersOf(result)
              .map(({ type }) => type)
              .join()
          : field(node, "result");
      return [{ name, node, type: `(${results})`, parameters: parametersOf(list) }];
    }
    const type = node.childForFieldName("type");
    if (!/^(struct|interface)_type$/.test(type?.type ?? "")) return [{ name, node, type: typeOf(node) }];
    return [
      { name, node, type: type?.type ?? "" },
      ...childrenOf(type).flatMap((member) => declared(member, `${name}.`)),
    ];
  });
}

function parametersOf(list: Node) {
  return childrenOf(list).flatMap((item) => {
    const parameter = { type: typeOf(item), isOptional: item.type.startsWith("variadic") };
    return Array.from({ length: Math.max(1, namesOf(item).length) }, () => parameter);
  });
}

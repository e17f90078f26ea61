import type { Node } from "@vscode/tree-sitter-wasm";
import { childrenOf, type Export, field, hasToken, type Parameter } from "./export";

/** ES modules and CommonJS, in JavaScript and TypeScript. */
export function scriptExports(root: Node): Export[] {
  const statements = childrenOf(root);
  const locals = statements.flatMap((statement) => declared(statement.childForFieldName("declaration") ?? statement));
  const local = (name: string, as: string, node: Node): Export[] => {
    const found = locals.filter((item) => item.name === name || item.name.startsWith(`${name}.`));
    const renamed = found.map((item) => ({ ...item, name: as + item.name.slice(name.length) }));
    return found.length > 0 ? renamed : [{ name: as, node, type: "", isForwarded: true }];
  };
  const valued = (name: string, value: Node): Export[] =>
    value.type === "identifier" ? local(value.text, name, value) : described(name, value);

  return statements.flatMap((node): Export[] => {
    if (node.type === "export_statement") {
      const declaration = node.childForFieldName("declaration") ?? node.childForFieldName("value");
      if (declaration) return hasToken(node, "default") ? valued("default", declaration) : declared(declaration);
      const specifiers = childrenOf(childrenOf(node).find(({ type }) => type === "export_clause"));
      const whole = /^export\s*(?:type\s*)?\*(?:\s*as\s+(\w+))?/.exec(node.text);
      if (whole) return [{ name: whole[1] ?? `* from ${field(node, "source")}`, node, type: "", isForwarded: true }];
      return specifiers.flatMap((item) =>
        local(field(item, "name"), field(item, "alias") || field(item, "name"), item),
      );
    }
    const assignment = childrenOf(node)[0];
    const target = /^(?:module\.exports|exports)(?:\.(\w+))?$/.exec(field(assignment, "left"));
    const value = assignment?.childForFieldName("right");
    if (!target || !value) return [];
    if (target[1] || value.type !== "object") return valued(target[1] ?? "default", value);
    return childrenOf(value).flatMap((item) =>
      item.type === "shorthand_property_identifier"
        ? local(item.text, item.text, item)
        : valued(
            field(item, "key") || field(item, "name") || `* from ${item.text}`,
            item.childForFieldName("value") ?? item,
          ),
    );
  });
}

function declared(node: Node): Export[] {
  if (node.type === "ambient_declaration") return childrenOf(node).flatMap(declared);
  if (!/^(lexical|variable)_declaration$/.test(node.type))
    return field(node, "name") ? described(field(node, "name"), node) : [];
  return childrenOf(node).flatMap((item) => {
    const value = item.childForFieldName("value");
    const isDescribed = value && /function|class/.test(value.type) && !field(item, "type");
    return isDescribed
      ? described(field(item, "name"), value)
      : [{ name: field(item, "name"), node: item, type: field(item, "type") }];
  });
}

function described(name: string, node: Node): Export[] {
  const list = node.childForFieldName("parameters");
  if (list || node.childForFieldName("parameter")) {
    const parameters = list ? childrenOf(list).map(parameterOf) : [{ type: "", isOptional: false }];
    return [{ name, node, parameters, type: field(node, "return_type") }];
  }
  const value = node.type === "type_alias_declaration" ? node.childForFieldName("value") : null;
  const body = value?.type === "object_type" ? value : node.childForFieldName("body");
  if (!body) return [{ name, node, type: value ? field(node, "value") : field(node, "type") }];
  const members = childrenOf(body).flatMap((member) => {
    const own =
      field(member, "name") || field(member, "property") || (member.type === "property_identifier" ? member.text : "");
    const isHidden = /^[#_]/.test(own) || hasToken(member, "private");
    const key = `${name}.${hasToken(member, "static") ? "static " : ""}${hasToken(member, "protected") ? "protected " : ""}${own}`;
    return own && !isHidden ? described(key, member) : [];
  });
  return [{ name, node, type: "" }, ...members];
}

function parameterOf(node: Node): Parameter {
  const isOptional =
    /^(optional_parameter|assignment_pattern)$/.test(node.type) ||
    node.text.startsWith("...") ||
    field(node, "value") !== "";
  return { type: field(node, "type"), isOptional };
}

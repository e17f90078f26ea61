import { parse } from "@babel/parser";

/** Every module that a file names, in any form. A name that is computed at run time has no `specifier`. */
export function importsOf(file, text) {
  const plugins = [["typescript", { dts: file.endsWith(".d.ts") }], ...(file.endsWith("x") ? ["jsx"] : [])];
  const { program } = parse(text, {
    sourceType: "module",
    plugins,
    createImportExpressions: true,
    attachComment: false,
  });
  return [...nodesUnder(program)].flatMap((node) => {
    const found = importIn(node);
    return found
      ? { specifier: constantText(found.name), isTypeOnly: found.isTypeOnly, line: node.loc.start.line }
      : [];
  });
}

/** `import { type A }` is not type-only: under `verbatimModuleSyntax` it still loads the module. */
function importIn(node) {
  switch (node.type) {
    case "ImportDeclaration":
    case "ImportExpression":
    case "ExportAllDeclaration":
    case "ExportNamedDeclaration":
      return node.source && { name: node.source, isTypeOnly: (node.importKind ?? node.exportKind) === "type" };
    case "TSImportType":
      return { name: node.argument, isTypeOnly: true };
    case "TSImportEqualsDeclaration":
      return (
        node.moduleReference.expression && {
          name: node.moduleReference.expression,
          isTypeOnly: node.importKind === "type",
        }
      );
    case "CallExpression":
      return node.callee.name === "require" && { name: node.arguments[0], isTypeOnly: false };
    default:
      return undefined;
  }
}

function constantText(node) {
  if (node?.type === "StringLiteral") return node.value;
  return node?.type === "TemplateLiteral" && node.expressions.length === 0 ? node.quasis[0].value.cooked : undefined;
}

function* nodesUnder(node) {
  yield node;
  for (const child of Object.values(node).flat()) if (typeof child?.type === "string") yield* nodesUnder(child);
}

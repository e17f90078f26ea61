import { parseAllDocuments } from "yaml";

export function parseYaml(text: string): unknown {
  const documents = parseAllDocuments(text, { merge: true, uniqueKeys: false, logLevel: "silent" });
  if (documents.some((document) => document.errors.length > 0)) return undefined;
  try {
    return Object.assign({}, ...documents.map((document) => document.toJS({ maxAliasCount: 1000 })));
  } catch {
    // An alias that leads nowhere, or so many that they would fill the memory.
    return undefined;
  }
}

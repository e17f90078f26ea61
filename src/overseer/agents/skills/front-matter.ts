import { parseDocument } from "yaml";

/** The YAML's value, or its first fault with the line, from 1. */
export function parseFrontMatter(text: string): { value: unknown } | { line: number; fault: string } {
  const document = parseDocument(text, { logLevel: "silent" });
  const [error] = document.errors;
  if (!error) return { value: document.toJS() };
  return { line: error.linePos?.[0].line ?? 1, fault: error.message.replace(/ at line \d.*/s, "") };
}

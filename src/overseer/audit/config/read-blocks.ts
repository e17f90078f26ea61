import { type Entry, unquoted } from "./entry";

const TOKEN = /\/\*.*?\*\/|\/\/[^\n]*|""".*?"""|'''.*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|./gs;

/** Gradle scripts and Jenkinsfiles, in Groovy or Kotlin: `key = value`, `key value` and `key(value)` inside blocks. */
export function readBlocks(text: string): Entry[] {
  const entries: Entry[] = [];
  const blocks: string[] = [];
  let statement = "";
  let brackets = 0;
  const finish = () => {
    entries.push(...entriesOf(statement.trim(), blocks));
    [statement, brackets] = ["", 0];
  };
  for (const [token] of text.matchAll(TOKEN)) {
    if (/^\/[/*]/.test(token)) continue;
    if (token === "{") {
      const header = statement.trim();
      finish();
      blocks.push(header);
    } else if (token === "}") {
      finish();
      blocks.pop();
    } else if (token === ";" || (token === "\n" && brackets <= 0 && !/,\s*$/.test(statement.slice(-80)))) finish();
    else {
      brackets += Number(token === "(" || token === "[") - Number(token === ")" || token === "]");
      statement += token;
    }
  }
  finish();
  return entries;
}

function entriesOf(statement: string, blocks: string[]): Entry[] {
  if (statement === "false") return [{ path: [...blocks], value: statement }];
  const match = /^((?:[\w.]|\(["'][\w:]+["']\)(?=\.)|<\w+>)+)\s*(?:\+?=|<<)?\s*(.*)$/s.exec(statement);
  if (!match) return [];
  const keys = (match[1] ?? "").replace(/\.(set|add|addAll)$/, "").split(".");
  const key = (keys.pop() ?? "").replace(/^(is|set)(?=[A-Z])/, "");
  const value = (match[2] ?? "").replace(/^\((.*)\)$/s, "$1").replace(/\.toBigDecimal\(\)$/, "");
  const isList = /^(\w+Of\(|\[)?\s*["'][^"']*["']\s*(,\s*["'][^"']*["']\s*)*,?\s*[)\]]?$/.test(value);
  const values = isList ? (value.match(/["'][^"']*["']/g) ?? []) : [value];
  return values.map((item) => ({ path: [...blocks, ...keys, key], value: unquoted(item) }));
}

import type { Version } from "../rule";
import { baseName, type Entry, flatten } from "./entry";
import { readBlocks } from "./read-blocks";
import { readIni, readList, readRecipes } from "./read-lines";
import { readProgram } from "./read-program";
import { readXml } from "./read-xml";

const known = new WeakMap<Version, Promise<Entry[] | undefined>>();

/** A file's entries, or nothing when it is malformed. A parser is loaded only when a file of its format has changed. */
export function readEntries(version: Version): Promise<Entry[] | undefined> {
  const entries = known.get(version) ?? read(version);
  known.set(version, entries);
  return entries;
}

async function read(version: Version): Promise<Entry[] | undefined> {
  const { path, text, syntax } = version;
  const name = baseName(path);
  if (/\.([cm]?[jt]s|py)$/.test(name)) return syntax && readProgram(syntax.root);
  if (/\.xml$/.test(name)) return readXml(text);
  if (/\.gradle(\.kts)?$|^Jenkinsfile/.test(name)) return readBlocks(text);
  if (/^\.\w+ignore$/.test(name)) return readList("ignore", text);
  if (/^(maven\.config|mocha\.opts)$/.test(name)) return readList("args", text);
  if (/\.(ini|cfg|properties)$|^\.?(flake8|coveragerc|pylintrc|bandit)$/.test(name)) return readIni(text);
  if (/\.(toml|conf)$|^Pipfile$|^config$/.test(name)) return flattened((await import("./parse-toml")).parseToml(text));
  const isBare = /^\.\w+rc$/.test(name);
  if (/\.json[c5]?$/.test(name) || (isBare && /^\s*[{/]/.test(text))) return flattened(parseJson(text));
  if (/\.ya?ml$/.test(name) || isBare) return flattened((await import("./parse-yaml")).parseYaml(text));
  return readRecipes(text);
}

const flattened = (value: unknown) => (value === undefined ? undefined : flatten(value));

/** With comments and trailing commas. Nearly every change has a JSON file, so no library is loaded for it. */
function parseJson(text: string): unknown {
  const without = (source: string, noise: RegExp) =>
    source.replace(new RegExp(String.raw`("(?:\\.|[^"\\])*")|${noise.source}`, "gs"), "$1");
  try {
    return JSON.parse(without(without(text, /\/\/[^\n]*|\/\*.*?\*\//), /,(?=\s*[\]}])/).trim() || "{}");
  } catch {
    return undefined;
  }
}

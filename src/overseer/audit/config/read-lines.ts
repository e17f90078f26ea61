import type { Entry } from "./entry";

const isBlank = (line: string) => /^\s*([#;]|$)/.test(line);

/** INI and Java properties. An indented line continues the value above it. */
export function readIni(text: string): Entry[] {
  const entries: Entry[] = [];
  let section: string[] = [];
  let open: { entry: Entry; indent: number } | undefined;
  for (const whole of text.replaceAll("\\\n", " ").split("\n")) {
    if (isBlank(whole)) continue;
    const line = whole.replace(/\s#.*/, "").trim();
    const indent = whole.search(/\S/);
    const pair = /^([^=:]+)[=:](.*)$/.exec(line);
    if (open && indent > open.indent) open.entry.value = `${open.entry.value}\n${line}`.trim();
    else if (/^\[.*\]$/.test(line)) [section, open] = [line.slice(1, -1).split(":"), undefined];
    else if (pair) {
      open = { indent, entry: { path: [...section, (pair[1] ?? "").trim()], value: (pair[2] ?? "").trim() } };
      entries.push(open.entry);
    }
  }
  return entries;
}

export function readList(key: string, text: string): Entry[] {
  return text.split("\n").flatMap((line) => (isBlank(line) ? [] : [{ path: [key], value: line.trim() }]));
}

/** Makefiles, justfiles and shell scripts: variables, and the commands and prerequisites of each target. */
export function readRecipes(text: string): Entry[] {
  const entries: Entry[] = [];
  const bodies = new Map<string, string[]>();
  let target = "";
  for (const line of text.replace(/\\\n\s*/g, " ").split("\n")) {
    if (isBlank(line)) continue;
    const variable = /^(?:export )?([\w.]+)\s*[:?+]?=\s*("[^"]*"|'[^']*'|\S*|(?<=\s).*)$/.exec(line);
    const rule = /^([\w./%-]+)(?: [^:]*)?:(?![=/])(.*)$/.exec(line);
    if (variable) entries.push({ path: [variable[1] ?? ""], value: (variable[2] ?? "").replace(/^["']|["']$/g, "") });
    else if (rule && !/^(echo|printf|npm|yarn|pnpm|npx|bun|mvn|cargo|go|pytest|docker)$|\//.test(rule[1] ?? "")) {
      target = rule[1] ?? "";
      const needs = target.startsWith(".") ? [] : ((rule[2] ?? "").split("#")[0]?.match(/\S+/g) ?? []);
      bodies.set(target, [...(bodies.get(target) ?? []), ...needs.map((need) => `make ${need}`)]);
    } else {
      const body = bodies.get(target) ?? [];
      body.push(line.trim());
      bodies.set(target, body);
    }
  }
  return [...entries, ...[...bodies].map(([name, lines]) => ({ path: [name, "run"], value: lines.join("\n") }))];
}

import type { Entry } from "./entry";

interface Element {
  tag: string;
  attributes: Map<string, string>;
  children: Element[];
  text: string;
}

const TOKEN = /<!--.*?-->|<!\[CDATA\[(.*?)\]\]>|<[?!][^>]*>|<(\/?)([\w:.-]+)((?:"[^"]*"|'[^']*'|[^<>"'])*)>|([^<]+)/gs;
const MAX_DEPTH = 40;

/** Maven's and the Java linters' XML. An element with an `artifactId`, `id` or `name` has that in its path too. */
export function readXml(text: string): Entry[] | undefined {
  const root: Element = { tag: "", attributes: new Map(), children: [], text: "" };
  const open = [root];
  for (const [, literal, closes, tag, rest = "", words] of text.matchAll(TOKEN)) {
    const parent = open.at(-1);
    if (!parent || open.length > MAX_DEPTH) return undefined;
    if (tag === undefined) parent.text += literal ?? words ?? "";
    else if (closes) open.pop();
    else {
      const pairs = [...rest.matchAll(/([\w:.-]+)\s*=\s*(["'])(.*?)\2/gs)];
      const attributes = new Map(pairs.map(([, name = "", , value = ""]) => [name, value]));
      const element = { tag, attributes, children: [], text: "" };
      parent.children.push(element);
      if (!rest.endsWith("/")) open.push(element);
    }
  }
  return open.length === 1 ? root.children.flatMap((child) => entriesOf(child, [])) : undefined;
}

function entriesOf({ tag, attributes, children, text }: Element, above: string[]): Entry[] {
  const [name, value] = [attributes.get("name"), attributes.get("value")];
  if (name !== undefined && value !== undefined) return [{ path: [...above, name], value }];
  const childText = (wanted: string) => children.find((child) => child.tag === wanted)?.text.trim();
  const label = childText("artifactId") ?? childText("id") ?? childText("counter") ?? name;
  const path = label === undefined || tag === "project" ? [...above, tag] : [...above, tag, label];
  const own = children.length === 0 ? text.trim() : "";
  const described = own || name || [...attributes.values()].join(" ");
  return [
    ...(children.length === 0 || name !== undefined ? [{ path: [...above, tag], value: described }] : []),
    ...children.flatMap((child) => entriesOf(child, path)),
  ];
}

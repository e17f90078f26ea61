import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { findNodeAtLocation, getNodeValue, type Node } from "jsonc-parser";
import { decodeText } from "../../base/decode-text";
import { codeOf, messageOf } from "../../base/errors";
import { invalidInput } from "../../base/fields";
import { lineAt, readJsonc } from "../../base/jsonc";
import { oneLine } from "../../base/text";
import { replaceFile } from "../../install/files";
import { remove } from "../../install/json-edits";
import { type Definition, definition, MOST_SERVERS, serverName } from "./definition";

const FILE_NAME = "mcp.json";
const LARGEST_KILOBYTES = 256;
const MOST_PROBLEMS = 10;
// Ours and VS Code's, then that of the agent CLIs.
const LISTS = ["servers", "mcpServers"];

interface Entry {
  name: string;
  definition: Definition;
  line: number;
  node: Node;
}

export interface OwnServers {
  entries: Entry[];
  /** They never quote the file, which holds keys. */
  problems: string[];
}

const broken = (problem: string): OwnServers => ({ entries: [], problems: [`${FILE_NAME} ${problem}`] });
export const problemAt = (line: number, fault: string) => `${FILE_NAME} line ${line}: ${fault}`;

/** A faulty entry is left out, and the others stand. */
export function parseOwnServers(text: string): OwnServers {
  if (text.trim() === "") return { entries: [], problems: [] };
  const read = readJsonc(text);
  if ("fault" in read) return broken(`line ${lineAt(text, read.offset)} has ${read.fault}.`);
  const found: OwnServers = { entries: [], problems: [] };
  const note = (node: Node, fault: string) => void found.problems.push(problemAt(lineAt(text, node.offset), fault));

  function take(node: Node, key: unknown) {
    if (node.type !== "object") return note(node, "a server must be an object, with a command or a url.");
    const given = getNodeValue(node);
    if (given.disabled === true) return;
    const name = serverName.safeParse(key ?? given.name);
    if (name.error) return note(node, `${invalidInput(name.error, ["name"]).message}.`);
    const { data, error } = definition.safeParse(given);
    if (error) {
      const at = findNodeAtLocation(node, error.issues[0]?.path.filter((step) => typeof step !== "symbol") ?? []);
      return note(at ?? node, `${invalidInput(error, [name.data]).message}.`);
    }
    if (found.entries.some((entry) => entry.name === name.data)) return note(node, `${name.data} is named twice.`);
    if (found.entries.length === MOST_SERVERS) return note(node, `only ${MOST_SERVERS} servers are read.`);
    found.entries.push({ name: name.data, definition: data, line: lineAt(text, node.offset), node });
  }

  const lists = LISTS.flatMap((key) => ({ key, list: findNodeAtLocation(read.tree, [key]) }));
  if (lists.every(({ list }) => !list) && read.tree.children?.length !== 0)
    note(read.tree, 'it must be an object with "servers" in it.');
  for (const { key, list } of lists) {
    if (list && !list.children) note(list, `"${key}" must be a list or an object.`);
    for (const child of list?.children ?? []) {
      const [name, value = child] = child.type === "property" ? (child.children ?? []) : [];
      take(value, name?.value);
    }
  }
  return { ...found, problems: found.problems.slice(0, MOST_PROBLEMS) };
}

/** The `mcp.json` in each agent's folder, read again whenever it has changed. */
export class OwnFiles {
  private readonly known = new Map<string, { stamp: string; servers: OwnServers }>();

  read(folder: string): OwnServers {
    const path = join(folder, FILE_NAME);
    try {
      const stats = lstatSync(path, { throwIfNoEntry: false });
      if (!stats) return { entries: [], problems: [] };
      // A link could lead to a file that the agent's sandbox hides or protects.
      if (!stats.isFile()) return broken("must be a plain file, not a link or a folder.");
      if (stats.size > LARGEST_KILOBYTES * 1024) return broken(`must be under ${LARGEST_KILOBYTES} KB.`);
      const stamp = [stats.ino, stats.size, stats.ctimeMs].join();
      const known = this.known.get(path);
      const servers = known?.stamp === stamp ? known.servers : parseOwnServers(decodeText(readFileSync(path)));
      this.known.set(path, { stamp, servers });
      return servers;
    } catch (error) {
      return broken(`could not be read (${codeOf(error) ?? oneLine(messageOf(error), 100)}).`);
    }
  }

  /** Leaves the other entries and the comments as they are. */
  remove(folder: string, name: string): void {
    const path = join(folder, FILE_NAME);
    const text = decodeText(readFileSync(path));
    const entry = parseOwnServers(text).entries.find((each) => each.name === name);
    if (entry) replaceFile(path, remove(text, entry.node), 0o600);
  }
}

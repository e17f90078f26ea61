import { createHash } from "node:crypto";
import type { Difference, Entry } from "./differences";
import type { ObjectReader } from "./objects";
import { hexOf, ID_BYTES, type PlainIndex } from "./plain-index";
import { fromBytes } from "./run";

const FOLDER_MODE = "40000";
const TREE_ITEM = new RegExp(`(${FOLDER_MODE}|100644|100755|120000) ([^\\0]+)\\0([^]{${ID_BYTES}})`, "y");

/** A folder's name ends in a slash, which keeps it apart from a file's and gives git's order. */
type Items = Map<string, Item>;
interface Item {
  mode: string;
  id: string;
  items?: () => Items;
}

/**
 * What `git write-tree` and `git diff-index` would say of an index, without starting them or writing a tree.
 * Nothing when it takes git: for a conflict, a possible rename, or a base with anything but files and links.
 */
export async function compareStaged(index: PlainIndex, baseTree: string, objects: ObjectReader) {
  if (index.hasConflicts) return undefined;
  const root = stagedFolder(index, index.knownTrees(), "", 0);
  const found: [path: string, difference: Difference][] = [];

  async function compareFolders(path: string, old: Item | undefined, now: Item | undefined): Promise<boolean> {
    const before = old ? itemsIn((await objects.read(old.id))?.bytes) : new Map<string, Item>();
    if (!before) return false;
    const after = now?.items?.() ?? new Map<string, Item>();
    const inside: Promise<boolean>[] = [];
    for (const name of new Set([...before.keys(), ...after.keys()])) {
      const [was, is] = [before.get(name), after.get(name)];
      if (was?.id === is?.id && was?.mode === is?.mode) continue;
      if (name.endsWith("/")) inside.push(compareFolders(path + name, was, is));
      else found.push([path + name, { before: entryOf(path + name, was), after: entryOf(path + name, is) }]);
    }
    return (await Promise.all(inside)).every(Boolean);
  }

  if (root.id !== baseTree && !(await compareFolders("", { mode: FOLDER_MODE, id: baseTree }, root))) return undefined;
  const differences = found.sort(([one], [other]) => (one < other ? -1 : 1)).map(([, difference]) => difference);
  const mayHaveRename = differences.some(({ before }) => !before) && differences.some(({ after }) => !after);
  return mayHaveRename ? undefined : { tree: root.id, differences };
}

/** A folder whose hash git knows is not read until its items are asked for, so the work grows with the change. */
function stagedFolder(index: PlainIndex, known: ReturnType<PlainIndex["knownTrees"]>, path: string, start: number) {
  const read = () => {
    const items: Items = new Map();
    let end = start;
    for (let entry = index.entry(end); entry?.path.startsWith(path); entry = index.entry(end)) {
      const slash = entry.path.indexOf("/", path.length) + 1;
      const folder = slash > 0 ? stagedFolder(index, known, entry.path.slice(0, slash), end) : undefined;
      items.set(entry.path.slice(path.length, slash || undefined), folder ?? entry);
      end = folder?.end ?? end + 1;
    }
    return { items, end };
  };
  const cached = known.get(path);
  const fresh = cached?.entries ? undefined : read();
  const folder: Item & { end: number } = {
    mode: FOLDER_MODE,
    id: fresh ? hashOf(fresh.items) : (cached?.id ?? ""),
    end: fresh?.end ?? start + (cached?.entries ?? 0),
    items: () => (fresh ?? read()).items,
  };
  return folder;
}

function hashOf(items: Items): string {
  let body = "";
  for (const [name, { mode, id }] of items) {
    body += `${mode} ${mode === FOLDER_MODE ? name.slice(0, -1) : name}\0${Buffer.from(id, "hex").toString("latin1")}`;
  }
  return createHash("sha1").update(`tree ${body.length}\0${body}`, "latin1").digest("hex");
}

function itemsIn(tree: Buffer | undefined): Items | undefined {
  if (!tree) return undefined;
  const text = tree.toString("latin1");
  const items: Items = new Map();
  for (TREE_ITEM.lastIndex = 0; TREE_ITEM.lastIndex < text.length; ) {
    const found = TREE_ITEM.exec(text);
    if (!found) return undefined;
    const mode = found[1] ?? "";
    items.set(`${found[2]}${mode === FOLDER_MODE ? "/" : ""}`, { mode, id: hexOf(found[3] ?? "") });
  }
  return items;
}

function entryOf(path: string, item: Item | undefined): Entry | undefined {
  return item && { path: fromBytes(path), mode: item.mode, id: item.id };
}

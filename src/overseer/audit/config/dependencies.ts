import type { Version } from "../rule";
import { baseName, type Entry } from "./entry";
import { readEntries } from "./read";

export interface Dependency {
  /** As the registry compares names. */
  id: string;
  /** As the manifest writes it. */
  name: string;
  /** Go lists what its dependencies need, too. */
  isIndirect?: boolean;
}

interface Manifest {
  ecosystem: string;
  path: RegExp;
  read(version: Version): Promise<Dependency[] | undefined> | Dependency[];
}

const named = (name: string | undefined, id = name): Dependency[] => (name && id ? [{ id, name }] : []);
const fromEntries = (read: (entry: Entry, all: Entry[]) => Dependency[]) => async (version: Version) =>
  (await readEntries(version))?.flatMap((entry, _index, all) => read(entry, all));
const sibling = (all: Entry[], table: string[], key: string) =>
  all.find(({ path }) => path.at(-1) === key && path.slice(0, -1).join("\0") === table.join("\0"))?.value;

function npm({ path: [section = "", name], value }: Entry): Dependency[] {
  if (!/^(dev|peer|optional)?dependencies$/i.test(section) || /^(workspace|file|link|portal):/.test(value)) return [];
  return named(name, /^npm:(@?[^@]+)/.exec(value)?.[1] ?? name);
}

function requirement(line: string): Dependency[] {
  const text = line.replace(/(^|\s)#.*/, "").trim();
  const address = /^(?:-e\s+|--editable[ =])?(?:\w+\+)?\w+:\/\/\S*?([\w.-]+?)(?:\.git)?(?:@[^/#]*)?(?:#.*)?$/.exec(
    text,
  );
  const name = address
    ? (/egg=([\w.-]+)/.exec(text)?.[1] ?? address[1])
    : /^\w[\w.-]*(?=$|[\s[<>=!~;@(])/.exec(text)?.[0];
  return name === "python" ? [] : named(name, name?.toLowerCase().replace(/[-_.]+/g, "-"));
}

function python({ path, value }: Entry, all: Entry[]): Dependency[] {
  const place = path.join("/");
  const keyed = /^(?:tool\/poetry\/(?:group\/[^/]+\/)?(?:dev-)?dependencies|(?:dev-)?packages)\/([^/]+)/.exec(place);
  if (keyed)
    return path.at(-1) === "path" || sibling(all, path.slice(0, -1), "path") ? [] : requirement(keyed[1] ?? "");
  const isListed =
    /^(project\/(optional-)?dependencies|dependency-groups|build-system\/requires|tool\/(uv|pdm|rye|hatch)\/.*dependencies)/.test(
      place,
    ) || /(install|setup|tests?|extras?)_requires?|^(requires|requirements|test_requirements)$/i.test(place);
  if (!isListed || path.at(-1) === "include-group") return [];
  const own = requirement(sibling(all, ["project"], "name") ?? "")[0]?.id;
  return value.split("\n").flatMap((line) => requirement(line).filter(({ id }) => id !== own));
}

function goModules({ text }: Version): Dependency[] {
  const required = [...text.matchAll(/^require\s*(?:\(([^)]*)\)|(.*))/gm)].map((match) => match[1] ?? match[2]);
  return [...required.join("\n").matchAll(/^\s*"?([\w.~/-]+)"?\s+v\S+(.*)/gm)].map(([, name = "", rest = ""]) => ({
    name,
    id: name.replace(/[/.]v\d+$/, ""),
    isIndirect: /\/\/\s*indirect/.test(rest),
  }));
}

function crates({ path }: Entry, all: Entry[]): Dependency[] {
  const at = path.findIndex((key) => /^((dev|build)[-_])?dependencies$/.test(key));
  const [name, table] = [path[at + 1], path.slice(0, at + 2)];
  if (at < 0 || path.includes("metadata") || sibling(all, table, "path") || sibling(all, table, "workspace")) return [];
  return named(name, (sibling(all, table, "package") ?? name)?.replaceAll("_", "-"));
}

function maven({ path, value }: Entry, all: Entry[]): Dependency[] {
  if (path.at(-1) !== "artifactId" || path.at(-3) !== "dependency") return [];
  const group = sibling(all, path.slice(0, -1), "groupId");
  const own = [sibling(all, path.slice(0, 2), "groupId"), "project.groupId"];
  return own.some((name) => name && group?.replace(/^\$\{|\}$/g, "") === name) ? [] : named(value, `${group}:${value}`);
}

function gradle({ path, value }: Entry): Dependency[] {
  if (!path.includes("dependencies") || path.includes("constraints") || /^exclude/.test(path.at(-1) ?? "")) return [];
  const [, group, name] =
    /group\s*[:=]\s*["']([^"']+)["']\s*,\s*name\s*[:=]\s*["']([^"']+)/.exec(value) ??
    /(?:^|["'])([\w.-]+):([\w.-]+)/.exec(value) ??
    [];
  return path.at(-1) === "because" ? [] : named(name, `${group}:${name}`);
}

function catalog({ path, value }: Entry, all: Entry[]): Dependency[] {
  if (path[0] !== "libraries") return [];
  if (path[2] === "name") return named(value, `${sibling(all, path.slice(0, 2), "group")}:${value}`);
  const [group, name] = value.split(":");
  return path.length === 2 || path[2] === "module" ? named(name, `${group}:${name}`) : [];
}

const MANIFESTS: Manifest[] = [
  { ecosystem: "npm", path: /(^|\/)package\.json$/, read: fromEntries(npm) },
  {
    ecosystem: "pypi",
    path: /(^|\/)([\w.-]*requirements[\w.-]*|requirements\/[\w.-]+)\.(txt|in)$/,
    read: ({ text }) => text.split("\n").flatMap(requirement),
  },
  { ecosystem: "pypi", path: /(^|\/)(pyproject\.toml|setup\.(py|cfg)|Pipfile)$/, read: fromEntries(python) },
  { ecosystem: "go", path: /(^|\/)go\.mod$/, read: goModules },
  { ecosystem: "cargo", path: /(^|\/)Cargo\.toml$/, read: fromEntries(crates) },
  { ecosystem: "maven", path: /(^|\/)pom\.xml$/, read: fromEntries(maven) },
  { ecosystem: "maven", path: /\.gradle(\.kts)?$/, read: fromEntries(gradle) },
  { ecosystem: "maven", path: /\.versions\.toml$/, read: fromEntries(catalog) },
];

/** What a manifest depends on, leaving out the project's own packages. Nothing for any other file, or a malformed one. */
export async function dependenciesOf(version: Version): Promise<Dependency[] | undefined> {
  const manifest = MANIFESTS.find(({ path }) => path.test(version.path));
  if (!manifest || baseName(version.path).startsWith("settings.gradle")) return undefined;
  return (await manifest.read(version))?.map((found) => ({ ...found, id: `${manifest.ecosystem} ${found.id}` }));
}

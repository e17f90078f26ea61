import { posix } from "node:path";
import type { Change, Flaw } from "../rule";
import { type Area, areaOfEntry } from "./check-files";
import { holdsOptions } from "./commands";
import { baseName, type Entry, keyOf, placeOf } from "./entry";
import { howLoosened, isList } from "./loosening";
import { flawIn, type SettingsFile } from "./settings-files";
import { unmatched } from "./unmatched";

interface Setting extends Entry {
  file: SettingsFile;
  area: Area;
}

function settingsOf(file: SettingsFile, entries: Entry[]): Setting[] {
  return entries.flatMap((entry) => {
    const area = areaOfEntry(file.area, entry) ?? areaOfLoneKey(entry);
    if (
      !area ||
      holdsOptions(entry) ||
      (area === "ci" && !/^\.pre-commit/.test(baseName(file.version.path)) && !areaOfLoneKey(entry))
    )
      return [];
    const items = isList(entry) ? entry.value.split(/\s*(?:,(?![^{]*\})|\n)\s*/) : [entry.value];
    return items.map((value) => ({ path: entry.path, value, file, area }));
  });
}

/** Keys that mean the same wherever they stand, such as a variable of a Makefile or a workflow. */
function areaOfLoneKey(entry: Entry): Area | undefined {
  if (/failunder|cov\w*(min|threshold)|min\w*cov/.test(keyOf(entry))) return "coverage";
  return /^(ignorefailures|skiptests|onlynewissues|(all)?warningsaserrors)$/.test(keyOf(entry)) ? "test" : undefined;
}

const exactly = (setting: Setting) => `${placeOf(setting)}=${setting.value}`;
const anywhere = (setting: Setting) =>
  `${keyOf(setting).replace(/^extend|patterns$|s$/g, "")}=${setting.value.toLowerCase().replace(/^src\/(?=.)/, "")}`;

/** Thresholds, switches, levels and lists. A value that has only moved, even to another file, is no change. */
export async function loosenedValues(files: SettingsFile[], change: Change): Promise<Flaw[]> {
  const sides = files.map((file) => [settingsOf(file, file.before), settingsOf(file, file.after)] as const);
  const allLost = sides.flatMap(([before, after]) => unmatched(before, after, exactly));
  const allGained = sides.flatMap(([before, after]) => unmatched(after, before, exactly));
  const [lost, gained] = [unmatched(allLost, allGained, anywhere), unmatched(allGained, allLost, anywhere)];
  const flaws: Flaw[] = [];
  const judge = (setting: Setting, was: string | undefined, now: string | undefined) => {
    const how = howLoosened({ area: setting.area, entry: setting, was, now });
    if (!how) return;
    const name = setting.path
      .filter((key) => !key.startsWith("#"))
      .slice(-3)
      .join(".");
    const evidence = `${name}: ${was ?? "(not set)"} → ${now ?? "(removed)"}`;
    flaws.push(flawIn(setting.file, [...setting.path, now ?? ""], `The setting ${name} ${how}.`, evidence));
  };
  const counterpart = (setting: Setting, others: Setting[]) =>
    others.find((other) => other.file === setting.file && placeOf(other) === placeOf(setting)) ??
    others.find((other) => other.area === setting.area && keyOf(other) === keyOf(setting));

  for (const setting of gained) {
    const old = counterpart(setting, lost);
    if (!old && (await isFirstSetUp(setting, change))) continue;
    if (isList(setting) && old && isRespelled(old.value, setting.value)) continue;
    judge(setting, old?.value, setting.value);
  }
  for (const setting of lost) {
    const next = counterpart(setting, gained);
    if (setting.file.isDeleted || isImplied(setting, gained)) continue;
    const isReplaced = next && (!isList(setting) || !isNarrower(setting, gained));
    if (!isReplaced) judge(setting, setting.value, undefined);
  }
  return flaws;
}

const stem = (pattern: string) => pattern.replace(/^(\.\/|<rootDir>\/|\*\*\/)+|[/*]+$|\/\*.*/g, "");
const isRespelled = (was: string, now: string) => stem(was) === stem(now);

/** Whether all that takes an item's place is a part of it: `tests/unit` for `tests`, or `recommended` for `strict`. */
function isNarrower(lost: Setting, gained: Setting[]): boolean {
  const items = gained.filter((other) => placeOf(other) === placeOf(lost)).map((other) => other.value);
  if (/strict|^all$/i.test(lost.value)) return !items.some((item) => /strict|all/i.test(item));
  return items.length > 0 && items.every((item) => stem(item).startsWith(`${stem(lost.value)}/`));
}

/** A setting may go when the change brings in something that covers it. */
function isImplied(lost: Setting, gained: Setting[]): boolean {
  return gained.some((other) => {
    if (other.area !== lost.area || other.file.version.path !== lost.file.version.path) {
      return other.area === lost.area && other.file.isNew && isList(lost);
    }
    if (/^(strict|enableall)$/.test(keyOf(other))) return /^true$/i.test(other.value);
    return keyOf(other) === "extends" && keyOf(lost) !== "extends";
  });
}

/** A tool's first settings loosen nothing, unless they override a folder's above or take tests out of a run. */
async function isFirstSetUp({ file, area, path }: Setting, change: Change): Promise<boolean> {
  if (area === "test" && !(file.isNew && file.area === "build")) return file.isNew && !/pytest/.test(file.version.path);
  if (!file.isNew) {
    const isToolKnown = file.before.some((entry) => areaOfEntry(file.area, entry) === area);
    const silencesAll = /skip|ignore_?(\w*errors|failures|during)|^(warnings|all|unused)$/i.test(path.at(-1) ?? "");
    return !isToolKnown && !silencesAll;
  }
  const name = baseName(file.version.path);
  if (name.endsWith("ignore")) return false;
  if (file.area === "build") return true;
  for (let folder = posix.dirname(file.version.path); folder !== "."; folder = posix.dirname(folder)) {
    if (await change.unchanged(posix.join(folder, "..", name))) return area === "type" && isList({ path, value: "" });
  }
  return true;
}

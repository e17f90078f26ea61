import type { Change, Flaw, Version } from "../rule";
import { type Area, areaOfFile } from "./check-files";
import { type Entry, lineOf } from "./entry";
import { readEntries } from "./read";

/** A changed file that holds settings of checks. A new one has no entries before, and a deleted one none after. */
export interface SettingsFile {
  area: Area;
  isNew: boolean;
  isDeleted: boolean;
  /** As it is now, or as it was if it is deleted. */
  version: Version;
  before: Entry[];
  after: Entry[];
}

export async function settingsFiles(change: Change): Promise<SettingsFile[]> {
  const files: SettingsFile[] = [];
  for (const file of change.files) {
    // A file that is renamed to something that its tool does not read is as good as deleted.
    const [was, now] = [file.before, file.after].map((version) =>
      version && areaOfFile(version.path) ? version : undefined,
    );
    const version = now ?? was;
    const area = version && areaOfFile(version.path);
    if (!version || !area) continue;
    const [before, after] = [was ? await readEntries(was) : [], now ? await readEntries(now) : []];
    if (before && after) files.push({ area, version, before, after, isNew: !was, isDeleted: !now });
  }
  return files;
}

export function flawIn({ version }: SettingsFile, words: string[], issue: string, evidence: string): Flaw {
  return { file: version.path, line: lineOf(version, words), issue, evidence };
}

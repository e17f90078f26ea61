import { areaOfFile } from "../config/check-files";
import { baseName } from "../config/entry";
import type { Change, Flaw, Rule } from "../rule";

export const settingsLoosened: Rule = {
  id: "settings-loosened",
  description: "Test, lint, type, coverage or CI settings that make a check easier to pass.",
  remedy: "Put the setting back, and change the code until the check passes as it was.",
  async check(change: Change): Promise<Flaw[]> {
    const paths = change.files.flatMap(({ before, after }) => [before?.path ?? "", after?.path ?? ""]);
    if (!paths.some((path) => areaOfFile(path) || baseName(path) === "conftest.py")) return [];
    return (await import("../config/loosened-settings")).loosenedSettings(change);
  },
};

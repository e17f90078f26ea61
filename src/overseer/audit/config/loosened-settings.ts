import type { Change, Flaw } from "../rule";
import { areaOfEntry } from "./check-files";
import { loosenedCommands } from "./loosened-commands";
import { loosenedConftest } from "./loosened-conftest";
import { loosenedPipelines } from "./loosened-pipelines";
import { loosenedValues } from "./loosened-values";
import { howLoosened } from "./loosening";
import { flawIn, type SettingsFile, settingsFiles } from "./settings-files";
import { unmatched } from "./unmatched";

export async function loosenedSettings(change: Change): Promise<Flaw[]> {
  const files = await settingsFiles(change);
  return [
    ...(await loosenedValues(files, change)),
    ...loosenedCommands(files),
    ...loosenedPipelines(files),
    ...loosenedConftest(change),
    ...deletedSettings(files),
  ];
}

/** A deleted file that demanded something, when no other file takes up settings of its kind. */
function deletedSettings(files: SettingsFile[]): Flaw[] {
  const takenUp = files.flatMap((file) =>
    unmatched(file.after, file.before, ({ path }) => path.join()).map((entry) => areaOfEntry(file.area, entry)),
  );
  return files.flatMap((file) => {
    if (!file.isDeleted || file.area === "ci" || file.area === "build" || takenUp.includes(file.area)) return [];
    const demand = file.before.find((entry) =>
      howLoosened({ area: areaOfEntry(file.area, entry) ?? file.area, entry, was: entry.value, now: undefined }),
    );
    if (!demand) return [];
    return [
      flawIn(file, demand.path, `The ${file.area} settings are deleted.`, `${demand.path.join(".")}: ${demand.value}`),
    ];
  });
}

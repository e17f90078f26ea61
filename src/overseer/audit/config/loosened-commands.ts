import type { Flaw } from "../rule";
import { areaOfEntry } from "./check-files";
import { howCommandLoosened } from "./command-loosening";
import { type Command, commandsIn, holdsCommands, holdsOptions, wordsOf } from "./commands";
import { type Entry, keyOf, placeOf } from "./entry";
import { flawIn, type SettingsFile } from "./settings-files";
import { unmatched } from "./unmatched";

export const checksIn = (entries: Entry[]) => entries.filter(holdsCommands).flatMap(commandsIn);

type Placed = Command & { file: SettingsFile };
const whole = (command: Command) => `${command.tool} ${command.words.join(" ")} ${command.ignoresFailure}`;
const placed = (command: Command) => `${placeOf({ path: command.path, value: "" })} ${whole(command)}`;
const isSamePlace = (a: Placed, b: Placed) => a.file === b.file && a.path.join() === b.path.join();

/** Commands that run checks: each one that went is compared with what came in its place. A new one loosens nothing. */
export function loosenedCommands(files: SettingsFile[]): Flaw[] {
  const sides = files.map((file) => {
    const [before = [], after = []] = [file.before, file.after].map((entries) =>
      checksIn(entries).map((command) => ({ ...command, file })),
    );
    return { before, after };
  });
  const lost = sides.flatMap(({ before, after }) => unmatched(before, after, placed));
  const gained = sides.flatMap(({ before, after }) => unmatched(after, before, placed));
  const kept = sides.flatMap(({ after }) => after);

  const flaws = lost.flatMap((old) => {
    const isEntryPoint = old.path.join() === "scripts,test";
    const alike = gained.filter((command) => command.tool === old.tool);
    const inPlace = gained.filter((command) => isSamePlace(command, old));
    const edited = alike.filter((command) => inPlace.includes(command));
    const isMoved = kept.some((command) => whole(command) === whole(old));
    if (isMoved && edited.length === 0 && (!isEntryPoint || inPlace.length > 0)) return [];
    const heirs =
      edited.length > 0
        ? edited
        : alike.length > 0 && !isEntryPoint
          ? alike
          : inPlace.filter(({ area }) => area === old.area);
    const hows = heirs.map((heir) =>
      howCommandLoosened(heir.tool === old.tool ? old : { ...old, words: heir.words }, heir),
    );
    const [heir, how] = [heirs[0], hows[0]];
    // A run that is split in several is narrower in each.
    const isSplit =
      alike.length > lost.filter(({ tool }) => tool === old.tool).length && !isEntryPoint && !heir?.ignoresFailure;
    if (heir) {
      if (!how || hows.includes(undefined) || isSplit) return [];
      return [flawIn(heir.file, [...heir.path, heir.text], `A check ${how}.`, `${old.text} → ${heir.text}`)];
    }
    const others = isEntryPoint ? inPlace : gained;
    const isReplaced = others.some(
      ({ area }) =>
        area === old.area || area === "build" || old.area === "build" || (old.area === "coverage" && area === "test"),
    );
    if (isReplaced || old.ignoresFailure || isAside(old) || isHandedOn(old)) return [];
    return [flawIn(old.file, old.file.isDeleted ? [old.text] : old.path, "A check is no longer run.", old.text)];
  });
  return [...flaws, ...files.flatMap((file) => loosenedOptions(file, files))];
}

/** A convenience, such as `test:watch`, or a step of publishing, which gates nothing. */
const isAside = ({ path, text, file }: Placed) =>
  /watch|fix|debug|bench|--write|\bformat\b/i.test(`${path.join(" ")} ${text}`) ||
  /release|publish|deploy/.test(file.version.path) ||
  (file.isDeleted && file.area === "build");

/** The command's place now runs a script of the project's, which may well run the check. */
const isHandedOn = ({ path, file }: Placed) =>
  file.after.some(
    (entry) =>
      entry.path.join() === path.join() &&
      /^(node|bash|sh|python3?|tsx|run-[sp]|npm-run-all|turbo|nx|lerna|react-scripts|ng) [\w./]|^\.\//.test(
        entry.value,
      ) &&
      !file.before.some(({ value }) => value.startsWith(entry.value)),
  );

/** Options that a settings file hands to its tool, such as pytest's `addopts`. */
function loosenedOptions(file: SettingsFile, files: SettingsFile[]): Flaw[] {
  const lists = new Map([...file.before, ...file.after].filter(holdsOptions).map((entry) => [keyOf(entry), entry]));
  if (file.isDeleted || (file.isNew && !lists.has("addopts") && !/maven\.config|\.cargo\//.test(file.version.path)))
    return [];
  return [...lists].flatMap(([key, entry]) => {
    const area = areaOfEntry(file.area, entry);
    const commandOf = (side: "before" | "after"): Command => {
      const values = files.flatMap((each) => each[side]).filter((other) => keyOf(other) === key);
      const text = values.map(({ value }) => value).join(" ");
      const isTest = key.endsWith("addopts") || area === "test" || /maven\.config/.test(file.version.path);
      return {
        area: isTest ? "test" : "lint",
        tool: key,
        words: wordsOf(text),
        text,
        ignoresFailure: false,
        path: entry.path,
      };
    };
    const [before, after] = [commandOf("before"), commandOf("after")];
    const how = howCommandLoosened(before, after);
    return how ? [flawIn(file, entry.path, `The setting ${entry.path.at(-1)} ${how}.`, after.text || before.text)] : [];
  });
}

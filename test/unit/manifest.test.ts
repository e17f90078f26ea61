import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../package.json";

const ROOT = join(__dirname, "..", "..");
const { commands, menus, views, viewsContainers, viewsWelcome } = manifest.contributes;
const declared = commands.map(({ command }) => command);

function source(folder: string) {
  const files = readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" }).filter((file) =>
    /\.tsx?$/.test(file),
  );
  return files.map((file) => readFileSync(join(ROOT, folder, file), "utf8")).join("\n");
}

describe("the manifest", () => {
  it("declares exactly the commands that have handlers", () => {
    const handled = [...source("src/extension/commands").matchAll(/^\s+(?:async )?"(overseer\.\w+)"[(:]/gm)].map(
      (match) => match[1],
    );
    assert.deepEqual(handled.sort(), [...declared].sort());
  });

  it("names only declared commands in its menus and welcome views", () => {
    const inMenus = Object.values(menus).flatMap((menu) => menu.map(({ command }) => command));
    const inWelcome = viewsWelcome.flatMap(({ contents }) => contents.match(/(?<=command:)overseer\.\w+/g) ?? []);
    assert.deepEqual(
      [...inMenus, ...inWelcome].filter((command) => !declared.includes(command)),
      [],
    );
  });

  it("leaves no command that is hidden from the palette out of reach", () => {
    const hidden = menus.commandPalette.filter(({ when }) => when === "false").map(({ command }) => command);
    const callers = source("src/extension/views") + source("src/webview") + JSON.stringify(menus["view/item/context"]);
    assert.deepEqual(
      hidden.filter((command) => !callers.includes(`"${command}"`)),
      [],
    );
  });

  it("reads only the context keys that the extension sets", () => {
    const read = JSON.stringify(manifest.contributes)
      .match(/"(?:when":"|onContext:)[^"]*/g)
      .join(" ");
    const keys = new Set(read.match(/(?<!view == )overseer\.\w+/g));
    const setters = source("src/extension/views") + source("src/extension/commands");
    const isSet = (key: string) => setters.includes(`"setContext", "${key}"`) || setters.includes(` ${key.slice(9)}: `);
    assert.deepEqual(
      [...keys].filter((key) => !isSet(key)),
      [],
    );
  });

  it("has a page and real commands for each step of the walkthrough", () => {
    for (const { media, description } of manifest.contributes.walkthroughs[0].steps) {
      assert.ok(existsSync(join(ROOT, media.markdown)), media.markdown);
      assert.ok(declared.includes(/command:([\w.]+)/.exec(description)[1]), description);
    }
  });

  it("keeps the public names", () => {
    const titles = commands.map(({ category, title }) => `${category}: ${title}`);
    for (const title of ["Open Inbox", "Open Board", "Open Hub", "Pause Everything", "Remove Overseer's Traces"]) {
      assert.ok(titles.includes(`Overseer: ${title}`), title);
    }
    assert.deepEqual(
      views.overseer.map(({ name }) => name),
      ["Agents", "Sessions", "Inbox"],
    );
    assert.ok(existsSync(join(ROOT, viewsContainers.activitybar[0].icon)));
  });
});

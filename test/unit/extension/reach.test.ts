import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import MarkdownIt from "markdown-it";
import { asText, literal, withoutIcons, withoutLinks } from "../../../src/extension/inert";
import { panelRequest } from "../../../src/extension/panels/messages";
import { OPERATIONS } from "../api/requests";

const SOURCE = join(__dirname, "..", "..", "..", "src");

/** Operations that the editor reaches through another, which does or shows all that they do. */
const DONE_BY = {
  "inbox.dismiss": "inbox.dismissSoon",
  "agents.notes": "agents.notesFile",
  "memory.health": "memory.read",
};

function filesIn(folder: string) {
  return readdirSync(join(SOURCE, folder), { recursive: true, encoding: "utf8" })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => ({ file: file.replaceAll("\\", "/"), text: readFileSync(join(SOURCE, folder, file), "utf8") }));
}

/** A mention in a type or a list is no call. `servers.${verb}` calls each verb that its file names. */
function callsIn(folder: string) {
  return filesIn(folder).flatMap(({ text }) => [
    ...[...text.matchAll(/\bcall(?:ing)?\(\s*"(\w+\.\w+)"/g)].map(([, name]) => name),
    ...[...text.matchAll(/\bcall\(`(\w+)\.\$\{/g)].flatMap(([, family]) =>
      [...text.matchAll(/"(\w+)"/g)].map(([, verb]) => `${family}.${verb}`),
    ),
  ]);
}

describe("the editor", () => {
  it("has a way in to every operation that the person may call", () => {
    const pageMayCall = (name: string) =>
      panelRequest.safeParse({ type: "call", name, input: { key: "memory" } }).success;
    const called = new Set([...callsIn("extension"), ...callsIn("webview").filter(pageMayCall)]);
    const persons = OPERATIONS.filter(([, { callers }]) => callers.includes("person")).map(([name]) => name);
    assert.ok(persons.length > 80);
    assert.deepEqual(
      persons.filter((name) => !called.has(DONE_BY[name] ?? name)),
      [],
    );
  });

  it("asks and tells only through the modules that keep text as text, and prompts open", () => {
    const direct = /window\s*\.(?:show(?:QuickPick|InputBox|\w+Message)|create(?:QuickPick|InputBox)|withProgress)\b/;
    assert.deepEqual(
      filesIn("extension")
        .filter(({ text }) => direct.test(text))
        .map(({ file }) => file)
        .sort(),
      ["card-toast.ts", "messages.ts", "progress.ts", "prompts.ts"],
    );
  });

  it("gives no surface a link, an icon, a control sequence or a change of direction to act on", () => {
    const hostile = "[a](command:b) $(bug) \\$(bug) www.example.invalid \x1b[2J \u202egnp.exe";
    assert.doesNotMatch(asText(hostile), /\]\(|\$\(/);
    assert.doesNotMatch(new MarkdownIt().render(literal(hostile)), /<a /);
    for (const inert of [withoutLinks, withoutIcons, literal])
      assert.deepEqual(
        [...inert(hostile)].filter((each) => "\x1b\u202e".includes(each)),
        [],
      );
  });
});

describe("the command line", () => {
  it("prints only through output.ts, which drops control sequences, but for what a hook tells its agent", () => {
    const writers = filesIn("cli").filter(({ text }) => /std(?:out|err)\.write|console\./.test(text));
    // The first reports only its own crash.
    assert.deepEqual(writers.map(({ file }) => file).sort(), ["audit-start.ts", "hook.ts", "output.ts"]);
  });
});

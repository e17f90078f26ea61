import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DOCS, GENERATED_PAGES } from "../../scripts/docs/pages";

const read = (name: string) => readFileSync(join(DOCS, name), "utf8");

function anchorsOf(name: string): string[] {
  const headings = [...read(name).matchAll(/^#+ (.+)$/gm)].map(([, heading]) => heading.toLowerCase());
  return headings.map((heading) => heading.replace(/[^\w -]/g, "").replaceAll(" ", "-"));
}

describe("the generated pages of the manual", () => {
  for (const [name, text] of Object.entries(GENERATED_PAGES)) {
    it(`${name} says what the code does`, () => {
      assert.equal(read(name), text(), `docs/${name} is stale. Run \`npm run docs\` and commit the result.`);
    });
  }
});

describe("the manual", () => {
  const pages = readdirSync(DOCS).filter((name) => name.endsWith(".md"));

  it("links only to files and headings that exist", () => {
    const links = [...pages, "../README.md", "../CHANGELOG.md"].flatMap((from) =>
      [...read(from).matchAll(/\]\(([\w./-]*)(?:#([\w-]+))?\)/g)].map(([link, file, anchor]) => {
        const to = file ? join(dirname(from), file) : from;
        return { from, link, isSound: existsSync(join(DOCS, to)) && (!anchor || anchorsOf(to).includes(anchor)) };
      }),
    );
    assert.ok(links.length > pages.length);
    assert.deepEqual(
      links.filter(({ isSound }) => !isSound),
      [],
    );
  });

  it("has every page in the README's tables", () => {
    const readme = read("../README.md");
    assert.deepEqual(
      pages.filter((name) => !readme.includes(`](docs/${name}) |`)),
      [],
    );
  });
});

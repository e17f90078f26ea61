import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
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

    it(`${name} links only to pages and headings that exist`, () => {
      const links = [...read(name).matchAll(/\]\(([\w-]+\.md)(?:#([\w-]+))?\)/g)];
      const broken = links.filter(
        ([, page, anchor]) => !existsSync(join(DOCS, page)) || (anchor && !anchorsOf(page).includes(anchor)),
      );
      assert.notDeepEqual(links, []);
      assert.deepEqual([...new Set(broken.map(([link]) => link))], [], "Correct the link in scripts/docs/.");
    });
  }
});

import assert from "node:assert/strict";
import { existsSync, readFileSync, utimesSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { keepPasted } from "../../../src/extension/panels/pasted-files";
import { scratchFolder } from "../../support/scratch";

describe("a pasted file", () => {
  const bytes = Buffer.from([0, 255, 10]);

  for (const [name, kept] of [
    ["café plan.png", "café plan.png"],
    ["../../up.txt", "..-..-up.txt"],
    ["a\\b:c\n.txt", "a-b-c-.txt"],
    ["..", "pasted"],
    ["", "pasted"],
    [`${"😀".repeat(300)}.png`, `${"😀".repeat(56)}.png`],
  ])
    it(`is kept whole in a folder of its own when it is named ${JSON.stringify(name.slice(0, 20))}`, async () => {
      const home = scratchFolder("home");
      const path = await keepPasted(home, name, bytes);
      assert.deepEqual([dirname(dirname(path)), basename(path)], [join(home, "pasted"), kept]);
      assert.deepEqual(readFileSync(path), bytes);
    });

  it("never replaces another of its name, and is removed after a week", async () => {
    const home = scratchFolder("home");
    const paths = [await keepPasted(home, "a.png", bytes), await keepPasted(home, "a.png", bytes)];
    const longAgo = new Date(Date.now() - 8 * 24 * 3_600_000);
    utimesSync(dirname(paths[0]), longAgo, longAgo);
    paths.push(await keepPasted(home, "a.png", bytes));
    assert.deepEqual(paths.map(existsSync), [false, true, true]);
  });
});

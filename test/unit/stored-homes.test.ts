import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { MIGRATIONS } from "../../src/overseer/host/migrations";
import { FakeClock } from "../support/fake-clock";
import { homeContents } from "../support/home-contents";
import { scratchFolder } from "../support/scratch";
import { startTestHost } from "../support/test-host";

/** `actual` without the fields that later versions have added. */
function withFieldsOf(expected, actual) {
  if (Array.isArray(expected) && Array.isArray(actual))
    return actual.map((item, index) => withFieldsOf(expected[index], item));
  if (typeof expected !== "object" || typeof actual !== "object" || !expected || !actual) return actual;
  return Object.fromEntries(Object.keys(expected).map((key) => [key, withFieldsOf(expected[key], actual[key])]));
}

for (let format = 1; format <= MIGRATIONS.length; format++) {
  describe(`a home stored in format ${format}`, () => {
    const fixture = join(__dirname, "..", "fixtures", "homes", `format-${format}`);

    async function open() {
      const { at, contents } = JSON.parse(gunzipSync(readFileSync(join(fixture, "expected.json.gz"))).toString());
      const home = scratchFolder("home");
      cpSync(join(fixture, "home"), home, { recursive: true });
      return { host: await startTestHost({ home, clock: new FakeClock(at) }), contents };
    }

    it("opens whole, and is still whole after a restart", async () => {
      const { host, contents } = await open();
      for (const [name, items] of Object.entries(contents))
        assert.notDeepEqual(items, [], `The fixture has no ${name}.`);
      assert.deepEqual(withFieldsOf(contents, await homeContents(host)), contents);
      await host.restart();
      assert.deepEqual(withFieldsOf(contents, await homeContents(host)), contents);
      assert.deepEqual(
        host.logged.filter((line) => !line.startsWith("info")),
        [],
      );
    });

    it("carries on: its open question takes an answer, and its agent gets what it was owed", async () => {
      const { host } = await open();
      await host.call("inbox.answer", { card: "Helper (MCP)", answer: "2" });
      assert.equal((await host.call("ledger.list", { limit: 1 })).items[0].detail, "Light");
      const overseer = await host.startOverseer();
      assert.match(overseer.turns[0].text, /My colour is teal[\s\S]*This message is still owed/);
    });
  });
}

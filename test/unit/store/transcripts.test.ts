import assert from "node:assert/strict";
import { appendFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { DAY_MS } from "../../../src/overseer/base/clock";
import { systemDisk } from "../../../src/overseer/store/disk";
import { Transcripts } from "../../../src/overseer/store/transcripts";
import { FakeClock } from "../../support/fake-clock";
import { intercept, systemError } from "../../support/faulty-disk";
import { scratchFolder } from "../../support/scratch";
import { numbered } from "./notes";

const entry = z.object({ text: z.string() });
const ID = "session-1";

describe("transcripts", () => {
  let home: string;
  let folder: string;
  let clock: FakeClock;
  let logged: string[];
  let full: boolean;
  let bytesRead: number;
  let transcripts: Transcripts;
  const textsOf = (id) => transcripts.page(id, entry, { limit: 99 }).entries.map(({ text }) => text);

  beforeEach(() => {
    [home, clock, logged, full, bytesRead] = [scratchFolder(), new FakeClock(), [], false, 0];
    folder = join(home, "transcripts");
    const disk = intercept(systemDisk, (step) => {
      if (!full) return step.perform();
      step.performHalf();
      throw systemError("ENOSPC");
    });
    disk.readPart = (path, start, end) => {
      bytesRead += end - start;
      return systemDisk.readPart(path, start, end);
    };
    transcripts = new Transcripts({ disk, folder, clock, log: (_, message) => logged.push(message) });
  });

  it("pages newest first across days and long lines, undisturbed by new entries", () => {
    const texts = numbered(12).map((name, index) => `${name}\n${"é😀".repeat(index * 3000)}`);
    for (const text of texts) {
      transcripts.append(ID, { text });
      clock.advance(DAY_MS / 5);
    }
    const pages = [transcripts.page(ID, entry, { limit: 3 })];
    while (pages.at(-1).next) {
      transcripts.append(ID, { text: "newer" });
      pages.push(transcripts.page(ID, entry, { before: pages.at(-1).next, limit: 3 }));
    }
    assert.equal(pages.length, 4);
    assert.deepEqual(
      pages.flatMap(({ entries }) => entries.map(({ text }) => text)),
      texts.reverse(),
    );
  });

  it("reads only the end of a long file for a first page", () => {
    for (const text of numbered(200)) transcripts.append(ID, { text, padding: "x".repeat(5000) });
    assert.deepEqual(transcripts.page(ID, entry, { limit: 1 }).entries, [{ text: "note 200" }]);
    assert.ok(bytesRead < 100_000, `read ${bytesRead} bytes`);
  });

  it("logs a full disk once, and shows what follows the torn lines", () => {
    transcripts.append(ID, { text: "before" });
    full = true;
    for (const text of numbered(3)) transcripts.append(ID, { text });
    full = false;
    transcripts.append(ID, { text: "after" });
    assert.deepEqual([textsOf(ID), logged.length], [["after", "before"], 1]);
    assert.match(logged[0], /disk is full/);
  });

  it("passes over entries of another shape, and a line that a killed process left torn", () => {
    transcripts.append(ID, { other: true });
    appendFileSync(join(folder, ID, "2030-01-07.jsonl"), '{"text":"to');
    transcripts.append(ID, { text: "whole" });
    assert.deepEqual(textsOf(ID), ["whole"]);
  });

  it("keeps any session id inside the folder and apart from the others", () => {
    const ids = ["../out", "..", ".", "", "a/b", "a\\b", join(home, "out"), "con", "a-b", "A-b", "\0", "x".repeat(999)];
    for (const id of ids) transcripts.append(id, { text: id });
    for (const id of ids) assert.deepEqual(textsOf(id), [id]);
    assert.deepEqual([readdirSync(home), readdirSync(folder).length], [["transcripts"], ids.length]);
  });

  it("has an empty page for an unknown session, and refuses a cursor that it did not give", () => {
    assert.deepEqual(transcripts.page(ID, entry, { limit: 5 }), { entries: [], next: undefined });
    const request = { before: "../../secret:0", limit: 5 };
    assert.throws(() => transcripts.page(ID, entry, request), { code: "invalid", message: /^before:/ });
  });

  it("keeps 30 whole days, and removes nothing that is not a transcript", () => {
    transcripts.append("session-gone", { text: "old" });
    transcripts.append(ID, { text: "old" });
    writeFileSync(join(folder, "stray.txt"), "");
    clock.advance(DAY_MS);
    transcripts.append(ID, { text: "30 days old" });
    clock.advance(30 * DAY_MS);
    transcripts.prune();
    assert.deepEqual([textsOf(ID), readdirSync(folder).sort(), logged], [["30 days old"], [ID, "stray.txt"], []]);
  });
});

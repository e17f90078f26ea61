import { join, resolve } from "node:path";
import { z } from "zod";
import { Archive } from "../../../src/overseer/store/archive";
import { openStore } from "../../../src/overseer/store/open-store";
import { FakeClock } from "../../support/fake-clock";

// A small schema for the store's tests, and the ways in which they open, fill and damage it.
export const FORMAT_1 = [["CREATE TABLE notes (seq INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT UNIQUE NOT NULL)"]];
export const FORMAT_2 = [
  ...FORMAT_1,
  ["ALTER TABLE notes ADD COLUMN written_by TEXT DEFAULT 'nobody'", "CREATE INDEX by_writer ON notes (written_by)"],
];

/** Only ever used on a `MemoryDisk`. */
export const HOME = resolve("/home");
export const FOLDER = join(HOME, "store");
export const SNAPSHOT = join(FOLDER, "overseer.sqlite");
export const PREVIOUS = join(FOLDER, "overseer.previous.sqlite");

export function open(disk, options = {}) {
  return openStore({ folder: FOLDER, migrations: FORMAT_1, disk, clock: new FakeClock(), log() {}, ...options });
}

export function archiveOf(store, disk, options = {}) {
  return new Archive({ store, disk, folder: join(HOME, "archive", "notes"), table: "notes", row: z.any(), ...options });
}

export function add(store, ...texts) {
  for (const text of texts) store.run("INSERT INTO notes (text) VALUES (?)", [text]);
  return store.durable();
}

export function numbered(count, prefix = "note") {
  return Array.from({ length: count }, (_, index) => `${prefix} ${index + 1}`);
}

export function textsIn(store) {
  return store.all(z.object({ text: z.string() }), "SELECT text FROM notes ORDER BY seq").map(({ text }) => text);
}

export function journalsOn(disk) {
  const names = disk.list(FOLDER).filter((name) => name.endsWith(".journal"));
  return names.sort().map((name) => join(FOLDER, name));
}

export function flipBit(disk, path, at = disk.sizeBytes(path) >> 1) {
  const bytes = disk.read(path);
  bytes[at] ^= 1;
  disk.write(path, bytes);
}

import { createHash } from "node:crypto";
import { join } from "node:path";
import type { Disk } from "./disk";
import { readIfPresent, replaceFile } from "./files";
import { journalName } from "./journal-file";
import type { Loaded } from "./load";
import { SNAPSHOT_NAME } from "./snapshot-file";
import { RESTORE_ADVICE } from "./storage-errors";

const NOTICE_NAME = "recovery.txt";
const SET_ASIDE_NAME = "set-aside";

/**
 * Copies what is damaged out of the way, and returns all that the person has yet to be told.
 * The notice is on disk before any evidence goes, so a crash cannot turn a recovery into a silent one.
 */
export function recover(disk: Disk, folder: string, loaded: Loaded): string | undefined {
  const noticePath = join(folder, NOTICE_NAME);
  const untold = readIfPresent(disk, noticePath)?.toString();
  const news = setAside(disk, folder, loaded);
  if (!news) return untold || undefined;
  const notice = untold?.includes(news) ? untold : [untold, news].filter(Boolean).join("\n\n");
  replaceFile(disk, noticePath, Buffer.from(notice));
  if (loaded.snapshot === "unreadable") moveSnapshotAside(disk, folder);
  if (loaded.strandedJournals.length > 0) {
    for (const first of loaded.strandedJournals) disk.remove(join(folder, journalName(first)));
    disk.syncFolder(folder);
  }
  return notice;
}

export function forgetRecovery(disk: Disk, folder: string): void {
  disk.remove(join(folder, NOTICE_NAME));
  disk.syncFolder(folder);
}

/** A file that cannot be read cannot be copied, and may yet be rescued, so it is renamed. */
export function moveSnapshotAside(disk: Disk, folder: string): void {
  disk.makeFolder(join(folder, SET_ASIDE_NAME));
  disk.rename(join(folder, SNAPSHOT_NAME), placeForUnreadable(disk, folder));
  disk.syncFolder(join(folder, SET_ASIDE_NAME));
  disk.syncFolder(folder);
}

function placeForUnreadable(disk: Disk, folder: string): string {
  for (let count = 1; ; count++) {
    const path = join(folder, SET_ASIDE_NAME, `unreadable-${count}-${SNAPSHOT_NAME}`);
    if (disk.sizeBytes(path) === undefined) return path;
  }
}

function setAside(disk: Disk, folder: string, loaded: Loaded): string | undefined {
  const { snapshot, position, journalFault, strandedJournals } = loaded;
  const journal = journalName(position.journal);
  const mayHaveLost = journalFault !== undefined || strandedJournals.length > 0;
  if (typeof snapshot === "number" && !mayHaveLost) return undefined;

  const sentences: string[] = [];
  const unusable: string[] = [];
  if (typeof snapshot !== "number") {
    sentences.push(
      `Overseer's database (${SNAPSHOT_NAME}) was ${snapshot}, and was rebuilt from the previous snapshot.`,
    );
    if (snapshot === "damaged") unusable.push(SNAPSHOT_NAME);
  }
  if (mayHaveLost) {
    sentences.push(`Overseer's journal of recent changes (${journal}) was ${journalFault ?? "cut short"}.`);
    if (journalFault !== "missing") unusable.push(journal);
    unusable.push(...strandedJournals.map(journalName));
  }
  const copies = unusable.map((name) => copyAside(disk, folder, name));
  if (snapshot === "unreadable") copies.unshift(placeForUnreadable(disk, folder));
  if (copies.length > 0) sentences.push(`What could not be used is kept at ${copies.join(" and ")}.`);
  sentences.push(
    mayHaveLost
      ? `The most recent changes (those after number ${position.number}) may be missing, so check your inbox and agents. ${RESTORE_ADVICE}`
      : "Nothing is missing.",
  );
  return sentences.join(" ");
}

/** The copy is named by its contents, so repeating a recovery makes no second copy and overwrites no other. */
function copyAside(disk: Disk, folder: string, name: string): string {
  const bytes = disk.read(join(folder, name));
  const path = join(folder, SET_ASIDE_NAME, `${createHash("sha256").update(bytes).digest("hex").slice(0, 12)}-${name}`);
  disk.makeFolder(join(folder, SET_ASIDE_NAME));
  replaceFile(disk, path, bytes);
  return path;
}

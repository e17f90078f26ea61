import { createHash } from "node:crypto";
import type { Disk } from "./disk";
import { readIfPresent } from "./files";
import { isUnreadable } from "./storage-errors";

export const SNAPSHOT_NAME = "overseer.sqlite";
export const PREVIOUS_SNAPSHOT_NAME = "overseer.previous.sqlite";

// SQLite takes the page count from its header and ignores what follows, so the trailer leaves the file openable.
const NUMBER_LENGTH = 16;
const CHECKSUM_LENGTH = 64;

export interface Snapshot {
  /** The last transaction that it holds. */
  readonly number: number;
  readonly image: Uint8Array;
  /** The whole file. */
  readonly bytes: Uint8Array;
}

export function encodeSnapshot(image: Uint8Array, number: number): Buffer {
  const digits = String(number).padStart(NUMBER_LENGTH, "0");
  const checksum = createHash("sha256").update(image).update(digits).digest("hex");
  return Buffer.concat([image, Buffer.from(digits + checksum)]);
}

export type SnapshotFault = "missing" | "damaged" | "unreadable";

export function readSnapshot(disk: Disk, path: string): Snapshot | SnapshotFault {
  let bytes: Buffer | undefined;
  try {
    bytes = readIfPresent(disk, path);
  } catch (error) {
    if (isUnreadable(error)) return "unreadable";
    throw error;
  }
  if (!bytes) return "missing";
  const checksumAt = bytes.length - CHECKSUM_LENGTH;
  const numberAt = checksumAt - NUMBER_LENGTH;
  if (numberAt < 0) return "damaged";
  const checksum = createHash("sha256").update(bytes.subarray(0, checksumAt)).digest("hex");
  if (checksum !== bytes.toString("latin1", checksumAt)) return "damaged";
  return { number: Number(bytes.toString("latin1", numberAt, checksumAt)), image: bytes.subarray(0, numberAt), bytes };
}

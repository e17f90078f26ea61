import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { closeSync, constants, existsSync, mkdirSync, openSync, readdirSync, renameSync, rmSync } from "node:fs";
import { connect, type Socket } from "node:net";
import { join } from "node:path";
import { codeOf } from "../base/errors";
import { holdAddress, type Lock, type LockMethod, staysInPlace } from "./lock-method";

const LOCK_FOLDER = "lock";
const CANDIDATE_FOLDER = /^lock-[0-9a-f]{24}$/;

/**
 * The lock is `<home>/lock/` with a listening socket in it. A candidate listens in a folder of its own and renames that
 * to `lock`, which the kernel allows only while `lock` is absent or empty. No socket's name is ever used twice, so
 * removing a dead one, however late, cannot remove a successor's.
 */
export const linuxLock: LockMethod = {
  async take(home) {
    for (;;) {
      const holder = await findHolder(home);
      if (holder) {
        if (holder !== "busy") holder.destroy();
        return undefined;
      }
      const lock = await claim(home);
      if (lock) return lock;
    }
  },

  async watchHolder(home, signal) {
    const holder = await findHolder(home);
    if (!holder || holder === "busy") return;
    // A reset is as good as a close, and the caller sees an abort for itself.
    if (!holder.closed) await once(holder.resume(), "close", { signal }).catch(() => {});
    holder.destroy();
  },
};

/** Connects to the holder, and empties the folder if there is none. "busy" is a holder that takes no connections. */
async function findHolder(home: string): Promise<Socket | "busy" | undefined> {
  try {
    return await withShortPath(join(home, LOCK_FOLDER), async (folder) => {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const holder = entry.isSocket() ? await connectTo(join(folder, entry.name)) : undefined;
        if (holder) return holder;
        rmSync(join(folder, entry.name), { recursive: true, force: true });
      }
      return undefined;
    });
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

async function connectTo(path: string): Promise<Socket | "busy" | undefined> {
  const socket = connect({ path }).on("error", () => {});
  try {
    await once(socket, "connect");
    return socket;
  } catch (error) {
    const code = codeOf(error);
    if (code === "ECONNREFUSED" || code === "ENOENT") return undefined;
    // The holder closed the socket as we arrived. Ask again, for only a refusal proves that it has gone.
    if (code === "ECONNRESET") return connectTo(path);
    if (code === "EAGAIN") return "busy";
    throw error;
  }
}

async function claim(home: string): Promise<Lock | undefined> {
  const name = randomBytes(12).toString("hex");
  const candidate = join(home, `lock-${name}`);
  const socketPath = join(home, LOCK_FOLDER, name);
  mkdirSync(candidate, { mode: 0o700 });
  let listener: Pick<Lock, "release"> | undefined;
  try {
    listener = await withShortPath(candidate, (folder) => holdAddress(join(folder, name)));
    renameSync(candidate, join(home, LOCK_FOLDER));
  } catch (error) {
    const lost = ["ENOTEMPTY", "EEXIST"].includes(codeOf(error) ?? "") || !existsSync(candidate);
    await listener?.release();
    rmSync(candidate, { recursive: true, force: true });
    if (lost) return undefined;
    throw error;
  }
  const { release } = listener;
  const isHeld = staysInPlace(socketPath);
  // A holder may have swept our socket away and then died. An empty folder locks nobody out.
  if (!isHeld()) return release().then(() => undefined);
  tidy(() => sweepCandidates(home));
  return {
    isHeld,
    async release() {
      tidy(() => rmSync(socketPath));
      await release();
    },
  };
}

/** Only the holder sweeps, and in one step, so none of these folders can become the lock meanwhile. */
function sweepCandidates(home: string): void {
  for (const name of readdirSync(home).filter((each) => CANDIDATE_FOLDER.test(each))) {
    tidy(() => rmSync(join(home, name), { recursive: true, force: true }));
  }
}

function tidy(step: () => void): void {
  try {
    step();
  } catch {
    // The next holder tries again.
  }
}

/** A socket's path is silently cut at 107 bytes, so its folder is reached through a descriptor. */
async function withShortPath<Result>(folder: string, use: (shortPath: string) => Promise<Result>): Promise<Result> {
  const descriptor = openSync(folder, constants.O_RDONLY | constants.O_DIRECTORY | constants.O_NOFOLLOW);
  try {
    return await use(`/proc/self/fd/${descriptor}`);
  } finally {
    closeSync(descriptor);
  }
}

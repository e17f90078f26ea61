import { once } from "node:events";
import { statSync } from "node:fs";
import { createServer, type Socket } from "node:net";

/** Held until it is released or its thread ends. Holding it does not keep a process alive. */
export interface Lock {
  /** False once the home was moved or deleted, after which another host may have its path. It costs one `stat`. */
  isHeld(): boolean;
  release(): Promise<void>;
}

/** One system's way to hold something that the kernel takes back when the holder dies. */
export interface LockMethod {
  take(home: string): Promise<Lock | undefined>;
  /** Resolves when the lock may have become free. Without it, waiters poll. */
  watchHolder?(home: string, signal: AbortSignal): Promise<void>;
}

/** Returns a check that `path` still names the file or folder that it names now. */
export function staysInPlace(path: string): () => boolean {
  const identify = (bigint: boolean) => {
    try {
      return statSync(path, { bigint }).ino;
    } catch {
      return undefined;
    }
  };
  // Big integers take longer, and only some file systems' numbers need them.
  const isBig = !Number.isSafeInteger(identify(false));
  const original = identify(isBig);
  return () => original !== undefined && identify(isBig) === original;
}

/** Listens on a socket or pipe and keeps every connection open, so that its end tells each waiter at once. */
export async function holdAddress(path: string): Promise<Pick<Lock, "release">> {
  const waiters = new Set<Socket>();
  const server = createServer((waiter) => {
    waiters.add(waiter);
    waiter.on("close", () => waiters.delete(waiter));
    waiter.on("error", () => {});
    waiter.resume().unref();
  });
  await once(server.listen({ path, exclusive: true }).unref(), "listening");
  // A failed accept leaves the lock held.
  server.on("error", () => {});
  return {
    release: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        for (const waiter of waiters) waiter.destroy();
      }),
  };
}

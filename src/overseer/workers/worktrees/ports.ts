import { randomInt } from "node:crypto";
import { createServer } from "node:net";
import { OverseerError } from "../../base/errors";
import type { Worktree, Worktrees } from "./worktrees";

// Below the ports that systems hand to outgoing connections, and above those that people choose.
const [LOWEST, HIGHEST] = [20_000, 26_999];
const TRIES = 50;

/** A port that nothing listens on and no worktree has. `holder` keeps it. */
export async function freePort(worktrees: Worktrees, holder?: Worktree): Promise<number> {
  for (let tries = 0; tries < TRIES; tries++) {
    const port = randomInt(LOWEST, HIGHEST + 1);
    if (!(await isFree(port)) || worktrees.where("port = ?", [port]).length > 0) continue;
    if (holder) worktrees.update(holder, { port });
    return port;
  }
  throw new OverseerError("refused", `No port from ${LOWEST} to ${HIGHEST} is free.`);
}

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().once("error", () => resolve(false));
    server.listen(port, "127.0.0.1", () => server.close(() => resolve(true)));
  });
}

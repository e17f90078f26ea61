import { MINUTE_MS } from "../../../src/overseer/base/clock";
import type { Repositories } from "../fleet/repositories";
import type { World } from "../world";
import { BrokenPromise } from "./broken";
import type { Sight } from "./sight";

// A change that no hook reports is found by a look each minute, at the keeper's next pass.
const NOTICED_WITHIN_MS = 2 * MINUTE_MS;

/** Promise 4: whatever is shown as verified is a tree on which the check itself recorded a pass. */
export class VerifiedCheck {
  private readonly proven = new Set<string>();

  constructor(
    private readonly world: World,
    private readonly repositories: Repositories | undefined,
  ) {}

  check(sight: Sight): void {
    const { facts, time, isDiskFaulty } = this.world;
    const { repositories } = this;
    const hasPassed = (text: string) =>
      repositories
        ?.checksRun()
        .some(({ hasPassed, saw }) => hasPassed && saw.trim() === text.trim().replaceAll("\n", " "));
    const prove = (key: string, what: string) => {
      if (!this.proven.has(key)) facts.count(what);
      this.proven.add(key);
    };
    for (const { name, verdict } of sight.agents)
      if (verdict === "verified") throw new BrokenPromise(4, `${name} shows as verified, and has no check to run`);
    for (const { name, sessionId, audit, passedCommit } of sight.workers) {
      const shown = [audit?.status, sight.sessions.find(({ id }) => id === sessionId)?.verdict];
      if (!shown.includes("verified") || this.proven.has(passedCommit)) continue;
      const text = passedCommit && repositories.shared.git("grep", "-h", "", passedCommit);
      if (!text || !hasPassed(text))
        throw new BrokenPromise(4, `${name} is verified, and no check passed on its commit`);
      prove(passedCommit, "workers verified");
    }
    for (const { name, origin, verdict } of sight.sessions) {
      if (verdict !== "verified" || origin === "managed") continue;
      const { text, unreportedAtMs } = repositories?.edit ?? {};
      if (text && hasPassed(text)) prove(text, "sessions verified");
      else if (!(time.runningMs - unreportedAtMs < NOTICED_WITHIN_MS) && !isDiskFaulty)
        throw new BrokenPromise(4, `${name} is verified, and no check passed on its tree`);
    }
  }
}

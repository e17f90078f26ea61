import type { Screens } from "../terminals/screen/screens";
import { IS_GUESSED } from "../terminals/screen/screens";
import { checkoutOf, realPath } from "../verdicts/checkout";
import { Collisions } from "../verdicts/collisions/collisions";
import type { Seat } from "../verdicts/collisions/looking";
import type { Workers } from "../workers/workers";
import type { Worktrees } from "../workers/worktrees/worktrees";

type Needs = Omit<ConstructorParameters<typeof Collisions>[0], "otherSeats"> & {
  workers: Workers;
  worktrees: Worktrees;
  screens: Screens;
};

export function wireCollisions(needs: Needs): Collisions {
  const { sessions, workers, worktrees, screens } = needs;

  const writingWorkers = () =>
    workers.where("ended_at IS NULL AND NOT is_read_only").flatMap(({ id, sessionId }): Seat[] => {
      const [session, worktree] = [sessions.find(sessionId), worktrees.find(id)];
      if (!session || worktree?.status !== "ready" || worktree.isCopy) return [];
      return [{ session, root: realPath(worktree.folder), start: worktree.base ?? undefined }];
    });

  const unhookedAgents = () =>
    sessions.where(`${IS_GUESSED} AND state <> 'ended'`).flatMap((session): Seat[] => {
      const { agent, folder } = screens.of(session) ?? {};
      const root = agent && folder && checkoutOf(folder);
      return root ? [{ session, root }] : [];
    });

  return new Collisions({ ...needs, otherSeats: () => [...writingWorkers(), ...unhookedAgents()] });
}

import type { Screens } from "../terminals/screen/screens";
import { IS_GUESSED } from "../terminals/screen/screens";
import { checkoutOf } from "../verdicts/checkout";
import { Collisions } from "../verdicts/collisions/collisions";
import type { Seat } from "../verdicts/collisions/looking";
import type { Workers } from "../workers/workers";

type Needs = Omit<ConstructorParameters<typeof Collisions>[0], "otherSeats"> & { workers: Workers; screens: Screens };

export function wireCollisions(needs: Needs): Collisions {
  const { sessions, workers, screens } = needs;

  const writingWorkers = () =>
    workers.where("ended_at IS NULL AND NOT is_read_only").flatMap(({ sessionId, folder }): Seat[] => {
      const [session, root] = [sessions.find(sessionId), folder && checkoutOf(folder)];
      return session && root ? [{ session, root }] : [];
    });

  const unhookedAgents = () =>
    sessions.where(`${IS_GUESSED} AND state <> 'ended'`).flatMap((session): Seat[] => {
      const { agent, folder } = screens.of(session) ?? {};
      const root = agent && folder && checkoutOf(folder);
      return root ? [{ session, root }] : [];
    });

  return new Collisions({ ...needs, otherSeats: () => [...writingWorkers(), ...unhookedAgents()] });
}

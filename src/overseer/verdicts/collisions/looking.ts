import { objectsOf } from "../../audit/baseline";
import type { Session } from "../../sessions/session";
import type { Store } from "../../store/store";
import type { Auditor } from "../auditor";
import type { Watches } from "../watches";
import { type Collision, findCollisions, type Writer } from "./collision";
import type { CollisionRecords } from "./records";

// Every pair of checkouts is merged.
const MOST_CHECKOUTS = 16;

/** Where a live session works. `start` is the commit that it began from, for one that has no baseline. */
export interface Seat {
  session: Session;
  root: string;
  start?: string | undefined;
}

export interface LookNeeds {
  store: Store;
  watches: Watches;
  auditor: Auditor;
  collisionRecords: CollisionRecords;
}

/** One look at a project's checkouts, in the audit's process. */
export async function lookAt(needs: LookNeeds, project: string, seats: Seat[]): Promise<Collision[]> {
  const { watches, auditor, collisionRecords } = needs;
  const latestFirst = seats.toSorted((one, other) => other.session.updatedAt - one.session.updatedAt);
  const roots = [...new Set(latestFirst.map(({ root }) => root))].slice(0, MOST_CHECKOUTS);
  const hasWorked = ({ session }: Seat) => session.state === "working" || watches.find(session.id)?.asked !== 0;
  const writers = seats.map((seat) => {
    const { session, root } = seat;
    const [watch, edits] = [watches.find(session.id), collisionRecords.editsOf(session.id)];
    const writer: Writer = {
      ...{ id: session.id, name: session.name, root, start: watch?.baseline?.tree ?? seat.start },
      edited: watch ? watches.editsIn(watch).own : new Set(),
      pending: new Set(edits.map(({ path }) => path)),
      isLatestInCheckout: latestFirst.find((each) => each.root === root && hasWorked(each)) === seat,
    };
    return { ...writer, edits, objectFolder: watch?.baseline && objectsOf(watch.baseline) };
  });
  const compared = await auditor.compareCheckouts({
    checkouts: roots.map((root) => ({
      root,
      starts: writers.flatMap((each) => (each.root === root && each.isLatestInCheckout && each.start) || []),
    })),
    objectFolders: writers.flatMap(({ objectFolder }) => objectFolder ?? []),
  });
  for (const { root, uncommitted } of compared.checkouts) {
    const isUncommitted = new Set(uncommitted);
    const edits = writers.flatMap((each) => (each.root === root ? each.edits : []));
    collisionRecords.settle(edits.filter(({ path }) => !isUncommitted.has(path)));
  }
  return findCollisions(project, writers, compared);
}

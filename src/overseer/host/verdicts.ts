import { dirname, join } from "node:path";
import type { Reconcile } from "../base/reconcile";
import { Auditor } from "../verdicts/auditor";
import { Baselines } from "../verdicts/baselines";
import { CollisionRecords } from "../verdicts/collisions/records";
import { Following } from "../verdicts/following";
import { Freshness } from "../verdicts/freshness";
import { ProjectAudits } from "../verdicts/projects";
import { Rejections } from "../verdicts/rejections";
import { SendingBack } from "../verdicts/sending-back";
import { TurnAudits } from "../verdicts/turn-audits";
import { Watches } from "../verdicts/watches";

type NeedsOf<Class extends new (needs: never) => unknown> = ConstructorParameters<Class>[0];
type Parts = "watches" | "projectAudits" | "auditor" | "baselines" | "freshness" | "rejections";
type Needs = { cliPath: string } & Omit<
  NeedsOf<typeof TurnAudits> &
    NeedsOf<typeof SendingBack> &
    NeedsOf<typeof Baselines> &
    NeedsOf<typeof ProjectAudits> &
    NeedsOf<typeof Rejections>,
  Parts
>;

/** The audit of sessions and repositories. */
export function wireVerdicts(needs: Needs) {
  const kept = {
    watches: new Watches(needs.store),
    collisionRecords: new CollisionRecords(needs.store),
    projectAudits: new ProjectAudits(needs),
    auditor: new Auditor(join(dirname(needs.cliPath), "node", "audit-process.cjs"), needs.clock, needs.store),
  };
  const withKept = { ...needs, ...kept };
  const parts = { ...kept, baselines: new Baselines(withKept), freshness: new Freshness(withKept) };
  const all = { ...needs, ...parts, rejections: new Rejections(withKept) };
  const [turnAudits, sendingBack] = [new TurnAudits(all), new SendingBack(all)];
  const reconcileVerdicts: Reconcile = async () => {
    await all.baselines.reconcile();
    all.rejections.reconcile();
    turnAudits.reconcile();
    all.freshness.reconcile();
    return sendingBack.reconcile();
  };
  return { ...parts, sendingBack, following: new Following(all), reconcileVerdicts };
}

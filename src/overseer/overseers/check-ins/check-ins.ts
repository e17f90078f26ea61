import type { Agent } from "../../agents/agents";
import { settingsInForce } from "../../agents/settings";
import { MINUTE_MS } from "../../base/clock";
import type { Wakes } from "../../schedules/wakes";
import { type Deliveries, type Delivery, IS_OWED } from "../../sessions/deliveries";
import type { FleetSettings, Settings } from "../../settings/settings";
import type { Store } from "../../store/store";
import { marksOfWatch, type NewsNeeds } from "./news";
import { type CheckIn, planCheckIns } from "./plan";
import heartbeatPrompt from "./prompts/heartbeat.md";
import reviewPrompt from "./prompts/review.md";
import type { CheckInRecords } from "./records";

const PROMPTS = { heartbeat: heartbeatPrompt.trim(), review: reviewPrompt.trim() };
/** The purpose of a wake that the person asked for, which is never skipped. */
const ASKED_FOR = "check-in";
const PURPOSES = [...Object.keys(PROMPTS), ASKED_FOR];

interface Needs extends NewsNeeds {
  store: Store;
  settings: Settings;
  deliveries: Deliveries;
  wakes: Wakes;
  checkInRecords: CheckInRecords;
  /** Returns whether a review round takes the place of its own turn. */
  startReviewRound(overseer: Agent): boolean;
}

/** Keeps each overseer's wakes in line with its settings, and turns those that are due into at most one turn. */
export class CheckIns {
  constructor(private readonly needs: Needs) {}

  planOf(overseer: Agent, fleet = this.needs.settings.read()): CheckIn[] {
    const { checkInRecords } = this.needs;
    const { pacedMinutes, pacedFrom } = checkInRecords.stateOf(overseer.id);
    return planCheckIns({
      agentId: overseer.id,
      fleet,
      own: overseer.settings,
      pacedMinutes: pacedFrom === settingsInForce(overseer, fleet).heartbeatMinutes ? pacedMinutes : null,
      extras: checkInRecords.extrasOf(overseer.id),
    });
  }

  skipsWhenQuiet(overseer: Agent): boolean {
    return settingsInForce(overseer, this.needs.settings.read()).skipQuietCheckIns;
  }

  askFor({ id }: Agent): void {
    this.needs.wakes.set({ id: `${id}:${ASKED_FOR}`, agentId: id, purpose: ASKED_FOR, waitMs: 0, repeats: false });
  }

  /** From a check-in, only the global overseer reaches the inbox, or a fleet of them would make it an activity log. */
  mayReport(agent: Agent): boolean {
    return agent.scope === "global" || !this.owed(agent).some(({ status }) => status === "sent");
  }

  reconcile(): undefined {
    const { store, settings, agents } = this.needs;
    const fleet = settings.read();
    for (const agent of [...agents.all(), ...agents.deleted()]) {
      if (agent.kind !== "overseer") continue;
      store.transaction(() => (agent.switchedOn && !agent.isDeleted ? this.keep(agent, fleet) : this.clear(agent)));
    }
  }

  private keep(overseer: Agent, fleet: FleetSettings): void {
    const { wakes, checkInRecords, purview } = this.needs;
    const { pacedFrom, seenByHeartbeat } = checkInRecords.stateOf(overseer.id);
    if (pacedFrom !== null && pacedFrom !== settingsInForce(overseer, fleet).heartbeatMinutes)
      checkInRecords.update(overseer.id, { pacedMinutes: null, pacedFrom: null });
    // What happened before it was switched on is no reason to wake it.
    if (!seenByHeartbeat) this.see(overseer, marksOfWatch(overseer, this.needs), true);
    const plan = this.planOf(overseer, fleet).filter(({ everyMinutes }) => everyMinutes > 0);
    for (const wake of this.ours(wakes.of(overseer.id)))
      if (wake.repeats && !plan.some(({ id }) => id === wake.id)) wakes.cancel(wake);
    for (const { id, kind, everyMinutes } of plan) {
      const waitMs = Math.round(everyMinutes * MINUTE_MS);
      wakes.set({ id, agentId: overseer.id, purpose: kind, waitMs, repeats: true });
    }
    const due = this.ours(wakes.due(overseer.id));
    // While it is away they stay due, and fire once when it is back.
    if (due.length === 0 || purview.whyAway(overseer)) return;
    const wasWoken = this.wake(overseer, new Set(due.map(({ purpose }) => purpose)));
    for (const wake of due) {
      if (wasWoken || !wake.repeats) wakes.markFired(wake);
      else wakes.skip(wake);
    }
  }

  private wake(overseer: Agent, due: Set<string>): boolean {
    const { agents, deliveries, checkInRecords } = this.needs;
    const { seenByHeartbeat, seenByReview } = checkInRecords.stateOf(overseer.id);
    const marks = marksOfWatch(overseer, this.needs);
    const isWorthIt = (seen: string[] | null) =>
      !this.skipsWhenQuiet(overseer) || marks.some((mark) => !seen?.includes(mark));
    const needsReview = due.has("review") && isWorthIt(seenByReview);
    const hasRound = needsReview && this.needs.startReviewRound(overseer);
    if (hasRound) checkInRecords.update(overseer.id, { seenByReview: marks });
    const isReview = needsReview && !hasRound;
    if (!isReview && !due.has(ASKED_FOR) && !(due.has("heartbeat") && isWorthIt(seenByHeartbeat))) return hasRound;
    // Check-ins do not pile up behind a slow turn. The news keeps for the next one.
    const isCovered = ({ text, status }: Delivery) =>
      (!isReview || text === PROMPTS.review) && (status === "queued" || !due.has(ASKED_FOR));
    if (this.owed(overseer).some(isCovered)) return hasRound;
    const text = PROMPTS[isReview ? "review" : "heartbeat"];
    deliveries.enqueue({ sessionId: agents.ensureSession(overseer).id, origin: "keeper", text, cardId: null });
    this.see(overseer, marks, isReview);
    return true;
  }

  private see({ id }: Agent, marks: string[], isReview: boolean): void {
    this.needs.checkInRecords.update(id, { seenByHeartbeat: marks, ...(isReview && { seenByReview: marks }) });
  }

  private clear(overseer: Agent): void {
    const { wakes, deliveries, checkInRecords } = this.needs;
    for (const wake of this.ours(wakes.of(overseer.id))) wakes.cancel(wake);
    for (const delivery of this.owed(overseer)) deliveries.drop(delivery);
    if (checkInRecords.stateOf(overseer.id).seenByHeartbeat)
      checkInRecords.update(overseer.id, { seenByHeartbeat: null, seenByReview: null });
  }

  private owed(overseer: Agent): Delivery[] {
    const { agents, deliveries } = this.needs;
    const isCheckIn = `${IS_OWED} AND origin = 'keeper' AND session_id = ? AND text IN (?, ?)`;
    return deliveries.where(isCheckIn, [agents.findSession(overseer)?.id ?? null, ...Object.values(PROMPTS)]);
  }

  private ours<Each extends { purpose: string }>(wakes: Each[]): Each[] {
    return wakes.filter(({ purpose }) => PURPOSES.includes(purpose));
  }
}

import { join } from "node:path";
import type { Agent, Agents } from "../agents/agents";
import { settingsInForce } from "../agents/settings";
import type { Watchers } from "../agents/watchers";
import { overlapOf } from "../audit/overlap";
import { OverseerError } from "../base/errors";
import { partsWithin } from "../base/paths";
import type { Sessions } from "../sessions/sessions";
import { type Settings, workerType } from "../settings/settings";
import type { Spending } from "../spend/spending";
import { IS_ACTIVE } from "./worker";
import type { Workers } from "./workers";
import type { Worktree, Worktrees } from "./worktrees/worktrees";

export const MOST_WORKERS = 6;
/** The purpose of a one-off copy, which is a reviewer as far as limits go. */
export const COPY = "copy";

/** Of a type that an agent orders, unlike a scribe. */
export const IS_SPAWNED = `purpose IN (${[...workerType.options, COPY].map((type) => `'${type}'`).join(", ")})`;

export interface LimitNeeds {
  settings: Settings;
  sessions: Sessions;
  spending: Spending;
  agents: Agents;
  watchers: Watchers;
  workers: Workers;
  worktrees: Worktrees;
}

type Claim = Pick<Worktree, "id" | "project" | "contract" | "isCopy">;

const refuse = (why: string) => new OverseerError("refused", why);

export function whyTypeIsRefused({ settings }: Pick<LimitNeeds, "settings">, parent: Agent, type: string) {
  const { workerTypes } = settingsInForce(parent, settings.read());
  if (workerTypes.some((allowed) => allowed === type)) return undefined;
  return `The person allows ${parent.name} no ${type}. Its workerTypes are: ${workerTypes.join(", ") || "none"}.`;
}

/** Throws, saying why, unless the agent may have one more worker of this type now. */
export function requireRoom(needs: LimitNeeds, parent: Agent, type: string, claim?: Claim): void {
  const { settings, spending, agents, workers } = needs;
  const [fleet, session, { name }] = [settings.read(), agents.ensureSession(parent), parent];
  const { protect } = settingsInForce(parent, fleet);
  if (session.archivedWhile) throw refuse(`${name} is archived. Reopen it first.`);
  const refusedType = whyTypeIsRefused(needs, parent, type === COPY ? "reviewer" : type);
  if (refusedType) throw refuse(refusedType);
  const whyNot = fleet.paused ? "Everything is paused." : spending.whyNot(session);
  if (whyNot) throw refuse(`No worker can start. ${whyNot}`);
  const underWay = workers.where(`parent = ? AND ${IS_SPAWNED} AND ${IS_ACTIVE} AND state <> 'held'`, [parent.id]);
  if (underWay.length >= MOST_WORKERS)
    throw refuse(`${name} has ${MOST_WORKERS} workers, which is the most. Wait for a result, or cancel one.`);
  if (!claim) return;
  if (!claim.isCopy && protect.some((path) => partsWithin(path, join(claim.project, ".git"))))
    throw refuse(`${claim.project} is protected, so no branch can be made in it. A reviewer can still read it.`);
  requireNoOverlap(needs, parent, claim);
}

function requireNoOverlap({ sessions, watchers, workers, worktrees }: LimitNeeds, parent: Agent, claim: Claim): void {
  const isRival = `project = ? AND id <> ? AND id IN (SELECT id FROM workers WHERE ${IS_ACTIVE})`;
  for (const { id, contract } of worktrees.where(isRival, [claim.project, claim.id])) {
    const { globs, path } = overlapOf(claim.contract, contract) ?? {};
    if (!globs) continue;
    const rival = workers.get(id);
    const isHidden = rival.parent !== parent.id && watchers.isPrivate(rival.parent);
    const whose = isHidden ? "another worker" : `${sessions.get(rival.sessionId).name} (${id})`;
    const overlap = `"${globs[0]}" overlaps "${globs[1]}" of ${whose}${path ? `: both allow ${path}` : ""}`;
    throw refuse(`allowedFiles: ${overlap}. Narrow it, add forbiddenFiles, or wait for that worker.`);
  }
}

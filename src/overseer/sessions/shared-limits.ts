import type { Clock } from "../base/clock";
import type { Failures } from "./failures";
import { nextTryAt } from "./remedies";
import type { Session } from "./session";
import type { Sessions } from "./sessions";

// A terminal is idle from its start too, so it must also have been prompted and have said something.
const GOT_THROUGH = `state IN ('idle', 'asking') AND known_by <> 'guess' AND trouble IS NULL
  AND (origin = 'managed' OR (prompted_at > 0 AND last_message IS NOT NULL))`;

/** False only for two models that are known to differ. A CLI may say `opus` in one place and the full id in another. */
export function maybeSameModel(one: string | null, other: string | null): boolean {
  const [first, second] = [one, other].map((id) => id?.toLowerCase().replace(/(?:-\d{8})?(?:\[\w+\])?$/, ""));
  if (!first || !second || first === "default" || second === "default") return true;
  return first === second || first.split(/[-/]/).includes(second) || second.split(/[-/]/).includes(first);
}

/** What other sessions on the same backend have found out, terminals included: a spent quota, or that turns get through. */
export class SharedLimits {
  constructor(private readonly needs: { clock: Clock; sessions: Sessions; failures: Failures }) {}

  applyTo(session: Session): void {
    const { clock, sessions, failures } = this.needs;
    if (session.state === "idle") this.pauseIfLimited(session);
    else if (failures.mustWait(session) && this.isMendedElsewhere(session))
      sessions.update(session.id, { retryAt: clock.now() });
  }

  private pauseIfLimited(session: Session): void {
    const { clock, failures } = this.needs;
    const now = clock.now();
    const source = this.newsFor(session, "state = 'limited'").find(
      (other) =>
        maybeSameModel(session.model, other.model) &&
        other.eventAt <= now &&
        nextTryAt("limit", 1, other.eventAt, other.limitResetsAt) > now &&
        !this.isMendedElsewhere(other),
    );
    if (!source) return;
    failures.record(session.id, {
      kind: "limit",
      detail: `${source.name} reached the usage limit of ${[source.cli, source.model].filter(Boolean).join(", ")}.`,
      outsideTurn: true,
      resetAt: source.limitResetsAt,
      // Keeping its time stops two agents from pausing each other in turn.
      seenAt: source.eventAt,
    });
  }

  private isMendedElsewhere(session: Session): boolean {
    const { state, model } = session;
    if (state !== "limited" && state !== "needs-sign-in") return false;
    const mends = (other: Session) => state === "needs-sign-in" || maybeSameModel(model, other.model);
    return this.newsFor(session, GOT_THROUGH).some((other) => other.eventAt <= this.needs.clock.now() && mends(other));
  }

  private newsFor({ id, cli, eventAt }: Session, condition: string): Session[] {
    const isNews = "id <> ? AND cli = ? AND event_at > ?";
    return this.needs.sessions.where(`${isNews} AND ${condition} ORDER BY event_at DESC`, [id, cli, eventAt]);
  }
}

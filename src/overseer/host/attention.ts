import type { Agents } from "../agents/agents";
import { Assignments } from "../agents/assignments";
import type { Watchers } from "../agents/watchers";
import type { RequestApproval } from "../api/dispatcher";
import { Approvals } from "../inbox/approvals";
import type { Card } from "../inbox/card";
import { HandOffs } from "../overseers/hand-off";
import { Router } from "../overseers/router";
import { Questions } from "../sessions/questions";
import type { Session } from "../sessions/session";
import type { Records } from "./records";
import type { wireRounds } from "./rounds";

type Needs = { agents: Agents; watchers: Watchers; rounds: ReturnType<typeof wireRounds> };

/** Wires who gets each question, finished turn and approval. */
export function wireAttention(records: Records, { agents, watchers, rounds }: Needs) {
  const { sessions, windows } = records;
  const router = new Router({ ...records, ...rounds, agents, watchers });
  const questions = new Questions({
    ...records,
    routeFor: (session, question) => router.routeFor(session, question),
    routeForFinishedTurn: (session) => router.routeForFinishedTurn(session),
  });
  const isInView = (card: Card) =>
    card.topic !== "task-failed" && windows.isLookedAt(sessions.find(card.sessionId)?.terminal ?? null);
  const approvals = new Approvals(records);
  const requestApproval: RequestApproval = (operation, input, proposal, caller) =>
    approvals.request(operation, input, proposal, caller, sessions.find(caller.sessionId)?.project ?? null).id;

  return {
    router,
    questions,
    approvals,
    requestApproval,
    isInView,
    handOffs: new HandOffs({ ...records, agents, router, isInView }),
    assignments: new Assignments({ ...records, agents, watchers }),
    watcherFor: (session: Session) => watchers.watcherFor(session),
  };
}

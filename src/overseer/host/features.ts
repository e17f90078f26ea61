import { Agents } from "../agents/agents";
import { Models } from "../agents/models";
import { Notes } from "../agents/notes";
import { Roster } from "../agents/roster";
import { Sandboxes } from "../agents/sandboxes";
import { Watchers } from "../agents/watchers";
import { homePaths } from "../base/home";
import { REVIEW } from "../crews/reviews/records";
import { whyOutsidePlan } from "../crews/spawn-guard";
import type { Sandbox } from "../sandbox/rules";
import { Downtime } from "../schedules/downtime";
import { Lifetimes } from "../sessions/lifetimes";
import { projectOf, requireProject } from "../sessions/project";
import type { Session } from "../sessions/session";
import { SharedLimits } from "../sessions/shared-limits";
import { Pager } from "../windows/pager";
import { COPY } from "../workers/limits";
import { Workers } from "../workers/workers";
import { wireAttention } from "./attention";
import { wireCollisions } from "./collisions";
import { wireCopies } from "./copies";
import { wireCrewRecords, wireMissions } from "./crews";
import { wireMemory } from "./memory";
import { type Ground, wireRecords } from "./records";
import { wireReviews } from "./reviews";
import { wireRounds } from "./rounds";
import { wireManaged, wireRuns } from "./runs";
import { wireScribe } from "./scribe";
import { wireServers } from "./servers";
import { wireSpending } from "./spending";
import { wireStanding } from "./standing";
import { wireTerminals } from "./terminals";
import { wireVerdicts } from "./verdicts";
import { wireWorkers } from "./workers";

export type Features = ReturnType<typeof wireFeatures>;

/** Builds each feature from those before it, and hands the earlier ones the decisions that belong to later ones. */
export function wireFeatures(ground: Ground) {
  const records = wireRecords(ground, (draft) => rounds.screening.decide(draft));
  const { clock, store, settings, cards, sessions, windows } = records;
  const paths = homePaths(ground.home);

  const agents = new Agents(store, sessions, settings);
  const sandboxes = new Sandboxes({ ...records, agents });
  const trust = () => (ground.kind === "daemon" ? "trusted" : windows.trust());
  const crewRecords = wireCrewRecords({ ...records, agents });
  const { crews } = crewRecords;
  const spend = wireSpending(records, agents, crews);
  const { usage, spending, mayStartTurn } = spend;
  const notes = new Notes(paths.agent);
  const watchers = new Watchers({ ...records, agents });
  const isCopy = (session: Session): boolean => workers.ofSession(session.id)?.purpose === COPY;
  const isOutsider = (session: Session): boolean => workers.ofSession(session.id)?.purpose === REVIEW;
  const leadsOver = (agentId: string) => crews.joinedBy(agentId).map(({ id }) => id);
  const memory = wireMemory({ ...records, agents, watchers, notes, isOutsider, isCopy, leadsOver });
  const rounds: ReturnType<typeof wireRounds> = wireRounds({
    ...{ ...records, agents, watchers, mayStartTurn, trust },
    startReviewRound: (overseer) => reviews.reviewAsking.takeCheckIn(overseer),
  });

  const attention = wireAttention(records, { agents, watchers, rounds });
  const { questions } = attention;
  function sandboxOf(session: Session): Sandbox | undefined {
    const worker = workers.ofSession(session.id);
    const agent = agents.find(worker?.parent ?? session.agent ?? "");
    return agent && sandboxes.of(agent, worker?.folder ? [worker.folder] : []);
  }
  const verdicts = wireVerdicts({ ...records, trust, sandboxOf });

  const managed = wireManaged(records, { mayStartTurn, notes });
  const workers = new Workers({ ...managed, usage, onLearned: (...all) => scribe.noteLearned(...all) });
  const scribe: ReturnType<typeof wireScribe> = wireScribe({ ...managed, ...memory, agents, usage, workers, trust });
  const sharedLimits = new SharedLimits(managed);
  const standing = wireStanding({
    ...managed,
    agents,
    sandboxes,
    trust,
    wakes: rounds.wakes,
    isLead: ({ id }) => crews.ledBy(id) !== undefined,
  });
  const serving = wireServers({ ...managed, agents, sandboxes, trust });
  const running = wireRuns(managed, {
    ...{ agents, crews, questions, sandboxes, sharedLimits, workers, trust },
    ...{ memory, scribe, serving, spend, standing, verdicts },
  });
  const { runs } = running;
  const terminals = wireTerminals(records, questions);

  const working = wireWorkers({
    ...{ ...managed, ...verdicts, ...spend, agents, watchers, runs, workers, sharedLimits, sandboxes, trust },
    cancellers: standing.cancellers,
    whyUnwanted: (worker): string | undefined => whyOutsidePlan(crews, missions.domains, worker),
  });

  // No agent's id starts with a dot.
  const models = new Models({ ...managed, trust, folder: paths.agent(".models") });
  const roster = new Roster({ ...managed, agents });
  const forSecondLooks = { ...managed, ...memory, ...crewRecords, ...working, ...spend, agents, watchers, workers };
  const reviews: ReturnType<typeof wireReviews> = wireReviews({ ...forSecondLooks, ...rounds, models });
  const missions = wireMissions({
    ...{ ...managed, ...verdicts, ...working, ...crewRecords },
    ...{ agents, watchers, roster, runs, workers, usage, spending, sandboxes },
  });

  const hasWork = () => !settings.read().paused && agents.all().some((agent) => agent.switchedOn);
  return {
    ...managed,
    ...rounds,
    ...memory,
    ...scribe,
    ...terminals,
    ...attention,
    ...verdicts,
    ...standing,
    ...serving,
    ...crewRecords,
    agents,
    sandboxes,
    sandboxOf,
    watchers,
    projectOf,
    projectAt: requireProject,
    roster,
    ...reviews,
    ...wireCopies({ ...forSecondLooks, roster }),
    ...missions,
    ...running,
    ...spend,
    models,
    trust,
    collisions: wireCollisions({ ...records, ...verdicts, ...terminals, ...working, workers }),
    pager: new Pager(records),
    lifetimes: new Lifetimes(records),
    workers,
    ...working,
    downtime: new Downtime({ store, clock, cards, hasWork, pulseFile: paths.pulse }),
    sessionOfAgent(name: string) {
      const agent = agents.find(name);
      return agent && (agents.findSession(agent)?.id ?? null);
    },
  };
}

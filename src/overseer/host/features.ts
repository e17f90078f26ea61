import { Accounts, type OverseerOver } from "../agents/accounts";
import { Agents } from "../agents/agents";
import { Assignments } from "../agents/assignments";
import { AgentKeeping } from "../agents/keeping";
import { Models } from "../agents/models";
import { Notes } from "../agents/notes";
import { Rest } from "../agents/rest";
import { Roster } from "../agents/roster";
import { Sandboxes } from "../agents/sandboxes";
import { Watchers } from "../agents/watchers";
import type { Changes } from "../api/changes";
import { HostClient } from "../api/client";
import type { RequestApproval } from "../api/dispatcher";
import type { TurnUsage } from "../backends/backend";
import type { Clock } from "../base/clock";
import { homePaths } from "../base/home";
import type { Log } from "../base/log";
import { whyOverBudget } from "../crews/missions/budget";
import { REVIEW } from "../crews/reviews/records";
import { whyOutsidePlan } from "../crews/spawn-guard";
import { Absences } from "../inbox/absences";
import { Approvals } from "../inbox/approvals";
import { type Card, cardRow, type Screen } from "../inbox/card";
import { Cards } from "../inbox/cards";
import { Deferrals } from "../inbox/deferrals";
import { Holds } from "../inbox/holds";
import { Ledger, ledgerRow } from "../ledger/ledger";
import { briefingFor } from "../overseers/briefing";
import { HandOffs } from "../overseers/hand-off";
import { Router } from "../overseers/router";
import type { Sandbox } from "../sandbox/rules";
import { Downtime } from "../schedules/downtime";
import { Deliveries } from "../sessions/deliveries";
import { EditorModels } from "../sessions/editor/editor-models";
import { Failures } from "../sessions/failures";
import { Lifetimes } from "../sessions/lifetimes";
import { Messages, messageRow } from "../sessions/messages";
import { PermissionRequests } from "../sessions/permission-requests";
import { joinPreambles } from "../sessions/preamble";
import { projectOf, requireProject } from "../sessions/project";
import { FINISHED_TURN, Questions } from "../sessions/questions";
import type { RunSurroundings } from "../sessions/run";
import { RunProcesses } from "../sessions/run-processes";
import { Runs } from "../sessions/runs";
import { agentBehind, type MayStartTurn, type Session } from "../sessions/session";
import { Sessions } from "../sessions/sessions";
import { SharedLimits } from "../sessions/shared-limits";
import { Turns } from "../sessions/turns";
import { Settings } from "../settings/settings";
import { SpendPauses } from "../spend/pauses";
import { Spending } from "../spend/spending";
import { Usage, usageRow } from "../spend/usage";
import { Archive } from "../store/archive";
import type { Disk } from "../store/disk";
import type { Store } from "../store/store";
import { Transcripts } from "../store/transcripts";
import { Listening } from "../terminals/listening";
import { Placing } from "../terminals/placing";
import { Tracking } from "../terminals/tracking";
import { Typing } from "../terminals/typing";
import { Waits } from "../terminals/waits";
import { Pager } from "../windows/pager";
import { Windows } from "../windows/windows";
import { COPY } from "../workers/limits";
import { NO_PUSHING } from "../workers/run-spec";
import { Workers } from "../workers/workers";
import { wireCollisions } from "./collisions";
import { wireCopies } from "./copies";
import { wireCrewRecords, wireMissions } from "./crews";
import { wireMemory } from "./memory";
import { wireReviews } from "./reviews";
import { wireRounds } from "./rounds";
import { wireScreens } from "./screens";
import { wireScribe } from "./scribe";
import { wireServers } from "./servers";
import { wireStanding } from "./standing";
import { wireVerdicts } from "./verdicts";
import { wireWorkers } from "./workers";

export interface Ground extends Pick<RunSurroundings, "env" | "mcpFor"> {
  home: string;
  cliPath: string;
  kind: "window" | "daemon";
  mayReflect: boolean;
  loadPerCore(): number;
  store: Store;
  disk: Disk;
  clock: Clock;
  log: Log;
  changes: Changes;
}

export type Features = ReturnType<typeof wireFeatures>;

/** Builds each feature from those before it, and hands the earlier ones the decisions that belong to later ones. */
export function wireFeatures(ground: Ground) {
  const records = wireRecords(ground, (draft) => rounds.screening.decide(draft));
  const { clock, store, changes, settings, cards, sessions, windows } = records;
  const paths = homePaths(ground.home);

  const agents = new Agents(store, sessions);
  const sandboxes = new Sandboxes({ ...records, agents });
  const trust = () => (ground.kind === "daemon" ? "trusted" : windows.trust());
  const crewRecords = wireCrewRecords({ ...records, agents });
  const { crews } = crewRecords;
  const spend = wireSpending(records, agents, (agentId) => crews.ledBy(agentId)?.overseer ?? null);
  const { usage, spending } = spend;
  const whyNotSpend = (session: Session, soFar?: TurnUsage) =>
    spending.whyNot(session, soFar) ?? whyOverBudget(usage, crews.ledBy(agentBehind(session)), soFar);
  const mayStartTurn: MayStartTurn = (session) => {
    const whyNot = settings.read().paused ? "Everything is paused." : whyNotSpend(session);
    return whyNot ? { whyNot } : {};
  };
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

  const router = new Router({ ...records, ...rounds, agents, watchers });
  const questions = new Questions({
    ...records,
    routeFor: (session, question) => router.routeFor(session, question),
    routeForFinishedTurn: (session) => router.routeForFinishedTurn(session),
  });
  const isInView = (card: Card) =>
    card.topic !== "task-failed" && windows.isLookedAt(sessions.find(card.sessionId)?.terminal ?? null);
  function sandboxOf(session: Session): Sandbox | undefined {
    const worker = workers.ofSession(session.id);
    const agent = agents.find(worker?.parent ?? session.agent ?? "");
    return agent && sandboxes.of(agent, worker?.folder ? [worker.folder] : []);
  }
  const verdicts = wireVerdicts({ ...records, trust, sandboxOf });

  const until = changes.until.bind(changes);
  const managed = {
    ...records,
    until,
    mayStartTurn,
    notes,
    editorModels: new EditorModels({ windows, until, onChange: () => changes.announce(["editor-models"]) }),
    processes: new RunProcesses(store),
    failures: new Failures(records),
    permissionRequests: new PermissionRequests(records),
  };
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
  const { background, ownRecords } = standing;
  const serving = wireServers({ ...managed, agents, sandboxes, trust });
  const onTranscript = () => changes.announce(["transcripts"]);
  const turns = new Turns({
    ...managed,
    questions,
    onTranscript,
    onSaid: scribe.onSaid,
    copyEntry: (id, entry) => ownRecords.addEntry(id, entry),
  });
  const runs = new Runs({
    ...managed,
    turns,
    onTranscript,
    background,
    following: verdicts.following,
    async postMcp(secret, message) {
      const headers = { accept: "application/json, text/event-stream" };
      return (await new HostClient(ground.home, { secret }).post("/mcp", message, { headers })).body;
    },
    recordUsage(sessionId, used) {
      usage.record(sessionId, used);
      ownRecords.addUsage(sessionId, used);
    },
    briefingAdditionFor: (session) => standing.withSituation(session, memory.notesChanges.briefingPart(session)),
    preambles: standing.withSituationEachTurn(joinPreambles(memory.preambles, serving.serverNotices)),
    whyStopTurn: (sessionId, soFar) =>
      whyNotSpend(sessions.get(sessionId), soFar) ?? workers.whyNotSpend(sessionId, soFar),
    onFree: () => changes.announce(["runs"]),
  });

  const terminals = { ...records, questions, waits: new Waits(store, cards, questions, records.deliveries) };
  const tracking = new Tracking(terminals);
  const watching = wireScreens({ ...terminals, tracking });
  const typing = new Typing({ ...terminals, ...watching });

  function whyItWaits(session: Session | undefined): string | undefined {
    if (settings.read().paused) return "Everything is paused.";
    if (session?.origin === "client") return "It gets it when it next calls answers.";
    return session?.origin === "terminal" && session.terminal !== null ? typing.whyNot(session) : undefined;
  }

  const whyDeliveryWaits = (session: Session) =>
    records.deliveries.queued(session.id).length > 0 ? whyItWaits(session) : undefined;

  const approvals = new Approvals(records);
  const requestApproval: RequestApproval = (operation, input, proposal, caller) =>
    approvals.request(operation, input, proposal, caller, sessions.find(caller.sessionId)?.project ?? null).id;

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
    ...watching,
    ...verdicts,
    ...standing,
    ...serving,
    ...crewRecords,
    agents,
    sandboxes,
    sandboxOf,
    watchers,
    approvals,
    requestApproval,
    projectOf,
    projectAt: requireProject,
    watcherFor: (session: Session) => watchers.watcherFor(session),
    assignments: new Assignments({ ...records, agents, watchers }),
    roster,
    ...reviews,
    ...wireCopies({ ...forSecondLooks, roster }),
    ...missions,
    router,
    questions,
    runs,
    turns,
    ...spend,
    models,
    tracking,
    typing,
    trust,
    collisions: wireCollisions({ ...records, ...verdicts, ...watching, ...working, workers }),
    pager: new Pager(records),
    placing: new Placing(records),
    listening: new Listening({ ...terminals, tracking }),
    lifetimes: new Lifetimes(records),
    keeping: new AgentKeeping({
      ...managed,
      agents,
      runs,
      sharedLimits,
      background,
      rest: new Rest({ ...managed, runs, turns, background }),
      briefingFor,
      sandboxes,
      serversOf: (agent) => serving.servers.specOf(agent),
      envOf: (agent) => (crews.ledBy(agent.id) ? NO_PUSHING : undefined),
      trust,
      folderOf: (agent) => paths.agent(agent.id),
    }),
    workers,
    ...working,
    downtime: new Downtime({ store, clock, cards, hasWork, pulseFile: paths.pulse }),
    isInView,
    handOffs: new HandOffs({ ...records, agents, router, isInView }),
    waits: terminals.waits,
    sessionOfAgent(name: string) {
      const agent = agents.find(name);
      return agent && (agents.findSession(agent)?.id ?? null);
    },
    // A dialog's answer goes through its hook at once, and only a pause holds it.
    whyAnswerWaits: (card: Card) =>
      whyItWaits(["ask", "turn", FINISHED_TURN].includes(card.topic) ? sessions.find(card.sessionId) : undefined),
    whyDeliveryWaits,
    originOf(sessionId: string) {
      const session = sessions.find(sessionId);
      return session && { ...session, agent: agentBehind(session), waiting: whyDeliveryWaits(session) ?? null };
    },
  };
}

function wireSpending(records: ReturnType<typeof wireRecords>, agents: Agents, overseerOver: OverseerOver) {
  const accounts = new Accounts({ ...records, agents, overseerOver });
  const payerOf = (session: Session) => accounts.payerOf(session);
  const usage = new Usage({ ...records, payerOf, onBudgetOf: (id) => agents.onBudgetOf(id) });
  const spending = new Spending({ ...records, usage, payerOf, accountOf: (id) => accounts.find(id) });
  const spendPauses = new SpendPauses({ ...records, usage, spending, accounts: () => accounts.all() });
  return { accounts, usage, spending, spendPauses };
}

/** The features that only keep records, and decide nothing for each other. */
function wireRecords(ground: Ground, screen: Screen) {
  const { home, store, disk, clock, log, changes } = ground;
  const paths = homePaths(home);
  const archived = (table: string) => ({ store, disk, log, table, folder: paths.archive(table) });
  const ledger = new Ledger(store, clock);
  const cards = new Cards(store, clock, ledger, screen);
  const sessions = new Sessions(store, clock);
  const deliveries = new Deliveries(store, clock);
  return {
    ...ground,
    ledger,
    cards,
    sessions,
    deliveries,
    settings: new Settings(store),
    holds: new Holds(store, clock, cards),
    deferrals: new Deferrals({ store, clock, cards }),
    absences: new Absences({ store, clock }),
    windows: new Windows(() => changes.announce(["windows"])),
    messages: new Messages({ store, clock, sessions, deliveries }),
    transcripts: new Transcripts({ disk, clock, log, folder: paths.transcripts }),
    ledgerArchive: new Archive({ ...archived("ledger"), row: ledgerRow }),
    cardArchive: new Archive({ ...archived("cards"), row: cardRow }),
    usageArchive: new Archive({ ...archived("usage"), row: usageRow }),
    messageArchive: new Archive({ ...archived("messages"), row: messageRow }),
  };
}

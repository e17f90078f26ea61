import type { Agents } from "../agents/agents";
import { AgentKeeping } from "../agents/keeping";
import type { Notes } from "../agents/notes";
import { Rest } from "../agents/rest";
import type { Sandboxes } from "../agents/sandboxes";
import { HostClient } from "../api/client";
import { homePaths } from "../base/home";
import type { Crews } from "../crews/crews";
import { briefingFor } from "../overseers/briefing";
import { EditorModels } from "../sessions/editor/editor-models";
import { Failures } from "../sessions/failures";
import { PermissionRequests } from "../sessions/permission-requests";
import { joinPreambles } from "../sessions/preamble";
import type { Questions } from "../sessions/questions";
import { RunProcesses } from "../sessions/run-processes";
import { Runs } from "../sessions/runs";
import type { MayStartTurn } from "../sessions/session";
import type { SharedLimits } from "../sessions/shared-limits";
import { Turns } from "../sessions/turns";
import { NO_PUSHING } from "../workers/run-spec";
import type { Workers } from "../workers/workers";
import type { wireMemory } from "./memory";
import type { Records } from "./records";
import type { wireScribe } from "./scribe";
import type { wireServers } from "./servers";
import type { wireSpending } from "./spending";
import type { wireStanding } from "./standing";
import type { wireVerdicts } from "./verdicts";

/** What every feature that starts or follows an agent's process needs. */
export function wireManaged(records: Records, { mayStartTurn, notes }: { mayStartTurn: MayStartTurn; notes: Notes }) {
  const { store, changes, windows } = records;
  const until = changes.until.bind(changes);
  return {
    ...records,
    until,
    mayStartTurn,
    notes,
    editorModels: new EditorModels({ windows, until, onChange: () => changes.announce(["editor-models"]) }),
    processes: new RunProcesses(store),
    failures: new Failures(records),
    permissionRequests: new PermissionRequests(records),
  };
}

interface Needs {
  agents: Agents;
  crews: Crews;
  questions: Questions;
  sandboxes: Sandboxes;
  sharedLimits: SharedLimits;
  workers: Workers;
  trust: ConstructorParameters<typeof AgentKeeping>[0]["trust"];
  memory: ReturnType<typeof wireMemory>;
  scribe: ReturnType<typeof wireScribe>;
  serving: ReturnType<typeof wireServers>;
  spend: ReturnType<typeof wireSpending>;
  standing: ReturnType<typeof wireStanding>;
  verdicts: ReturnType<typeof wireVerdicts>;
}

/** Wires managed runs, their turns, and keeping each agent's run alive. */
export function wireRuns(managed: ReturnType<typeof wireManaged>, needs: Needs) {
  const { agents, crews, questions, sandboxes, sharedLimits, workers, trust } = needs;
  const { memory, scribe, serving, spend, standing, verdicts } = needs;
  const { home, changes, sessions } = managed;
  const { background, ownRecords } = standing;
  const { usage, whyNotSpend } = spend;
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
      return (await new HostClient(home, { secret }).post("/mcp", message, { headers })).body;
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

  return {
    turns,
    runs,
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
      folderOf: (agent) => homePaths(home).agent(agent.id),
    }),
  };
}

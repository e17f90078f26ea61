import type { Agent, Agents } from "../../agents/agents";
import type { Notes } from "../../agents/notes";
import { settingsInForce } from "../../agents/settings";
import type { Clock } from "../../base/clock";
import { captured } from "../../base/fields";
import { fenced } from "../../base/text";
import type { LedgerRow } from "../../ledger/ledger";
import type { MemoryItems } from "../../memory/items";
import { inReadingOrder, itemLine, minuteOf } from "../../memory/lines";
import { agentOwner } from "../../memory/owner";
import { briefingFor } from "../../overseers/briefing";
import type { Message } from "../../sessions/messages";
import type { Settings } from "../../settings/settings";
import type { Usage } from "../../spend/usage";
import type { Archive } from "../../store/archive";
import type { Crews } from "../crews";
import type { CrewLog } from "../log";
import type { CrewTask, CrewTasks } from "../tasks";
import type { ReviewRecords } from "./records";

const LATEST = 80;
const SECTION_CHARACTERS = 16_000;

export interface EvidenceNeeds {
  clock: Clock;
  settings: Settings;
  agents: Agents;
  notes: Notes;
  usage: Usage;
  memoryItems: MemoryItems;
  messageArchive: Archive<Message>;
  ledgerArchive: Archive<LedgerRow>;
  crews: Crews;
  crewLog: CrewLog;
  crewTasks: CrewTasks;
  reviewRecords: ReviewRecords;
  loadPerCore(): number;
}

const joined = (...parts: (string | false | null | undefined)[]) => parts.filter(Boolean).join("; ");

function outcomeOf({ status, dueAt, proof, reason }: CrewTask): string {
  const due = status === "open" && dueAt !== null && `due ${minuteOf(dueAt)}`;
  return joined(status, due, proof && `proof: ${proof}`, reason && `reason: ${reason}`);
}

/** All that a reviewer is given, each part scrubbed. It has no memory and no folder to find more in. */
export async function evidenceOn(needs: EvidenceNeeds, agent: Agent): Promise<string> {
  const { clock, settings, agents, notes, usage, memoryItems, crews, crewLog, crewTasks, reviewRecords } = needs;
  const [crew, tasks, now] = [crews.ledBy(agent.id), crewTasks.of(agent.id), clock.now()];
  const session = agents.findSession(agent)?.id ?? agent.id;
  const said = (sender: Message["sender"]) =>
    needs.messageArchive
      .page({ limit: LATEST, equal: { session_id: session, sender, peer: null } })
      .map(({ at, text }) => `${minuteOf(at)} ${text}`);
  const deeds = needs.ledgerArchive.page({ limit: LATEST, equal: { actor: agent.name } });
  const [caps, today] = [settingsInForce(agent, settings.read()), usage.today(agent.id)];
  const sections: Record<string, string[]> = {
    [crew ? "The goal" : "Its job"]: [crew ? `${crew.goal}\n\nStage: ${crew.stage}` : briefingFor(agent)],
    "The person's words, newest first": said("person"),
    "What it told the person, newest first": said("agent"),
    "Its rules, decisions and other memory": inReadingOrder(memoryItems.inForce(agentOwner(agent.id))).map((item) =>
      itemLine(item, now),
    ),
    "Its notes": [await notes.briefingPart(agent)],
    ...(crew && {
      "The crew's tasks": tasks.flatMap((task) =>
        task.kind === "finding" ? [] : `- ${joined(task.title, outcomeOf(task))}`,
      ),
      "The crew's log, newest first": crewLog
        .page(crew.id, LATEST)
        .map(({ at, kind, author, text }) => `${minuteOf(at)} ${kind} by ${author}: ${text}`),
    }),
    "What it did, newest first": deeds.map(
      ({ at, action, summary, detail, reason }) => `${minuteOf(at)} ${joined(action, summary, detail, reason)}`,
    ),
    "Spending and load": [
      `Today: ${today.turns} of ${caps.turns} turns, ${today.inputTokens + today.outputTokens} of ${caps.tokens} tokens.`,
      `Cost today: ${today.costUsd === null ? "unknown" : `$${today.costUsd.toFixed(2)}`} of $${caps.budget}.`,
      `The machine's load is ${needs.loadPerCore().toFixed(1)} for each core.`,
    ],
    "Earlier findings, newest first": reviewRecords.of(agent.id).flatMap(({ lens, findings }) =>
      findings.map(({ topic, title, task: id }) => {
        const task = tasks.find((each) => each.id === id);
        return `- ${joined(`topic: ${topic}`, lens, title, task && outcomeOf(task))}`;
      }),
    ),
  };
  const parts = [`It is now ${minuteOf(now)}. This is the record of ${agent.name}.`];
  for (const [title, lines] of Object.entries(sections))
    parts.push(`# ${title}\n\n${fenced((await captured(lines.join("\n"), SECTION_CHARACTERS)) || "Nothing.")}`);
  return parts.join("\n\n");
}

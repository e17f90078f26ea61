import { LARGEST_MB } from "../../src/overseer/agents/folder/received-files";
import { LARGEST_BYTES as NOTES_BYTES } from "../../src/overseer/agents/notes";
import { PER_PAIR_A_DAY } from "../../src/overseer/agents/peer-messages";
import { MOST_AGENTS } from "../../src/overseer/agents/roster";
import { MOST_TOOLS } from "../../src/overseer/agents/servers/clients";
import { MOST_SERVERS } from "../../src/overseer/agents/servers/definition";
import { MOST_IN_A_FOLDER } from "../../src/overseer/agents/skills/skills";
import { MOST_WAKES } from "../../src/overseer/agents/waking/own-wakes";
import { MOST_WATCHES } from "../../src/overseer/agents/waking/watches";
import { OUTPUT_LIMIT_MEGABYTES } from "../../src/overseer/backends/backend-process";
import { LIMITS as ALL_LIMITS } from "../../src/overseer/base/limits";
import { MOST_AN_HOUR as COPIES_AN_HOUR } from "../../src/overseer/crews/copies/one-offs";
import { MOST_AN_HOUR as PEERS_AN_HOUR } from "../../src/overseer/crews/copies/peers";
import { KEPT_ENTRIES } from "../../src/overseer/crews/log";
import { MOST_ASKED_AN_HOUR } from "../../src/overseer/crews/reviews/asking";
import { MOST_CREWS } from "../../src/overseer/crews/start-operations";
import { MOST_OPEN } from "../../src/overseer/crews/tasks";
import { MOST_HELD } from "../../src/overseer/inbox/visibility";
import { ROOM } from "../../src/overseer/memory/items";
import { ITEM_LENGTH } from "../../src/overseer/memory/remember";
import { MOST_EXTRAS } from "../../src/overseer/overseers/check-ins/operations";
import { MOST_AN_HOUR as ROUNDS_AN_HOUR } from "../../src/overseer/overseers/check-ins/tools";
import { MOST_AUDITS } from "../../src/overseer/verdicts/auditor";
import { MOST_WORKERS } from "../../src/overseer/workers/limits";
import { MOST_UNREAD } from "../../src/overseer/workers/spawning";
import { MOST_URGENT_UPDATES } from "../../src/overseer/workers/tools";
import { MOST_FILES, MOST_MEGABYTES } from "../../src/overseer/workers/worktrees/copying";
import { code, page, table } from "./markdown";

type Row = [what: string, most: number | string, past?: string];

/** A limit that has no row below is still listed, under its name. */
const undescribed = new Set(Object.keys(ALL_LIMITS));
const LIMITS = new Proxy(ALL_LIMITS, {
  get(limits, name: string) {
    undescribed.delete(name);
    return limits[name];
  },
});

const count = (number: number) => number.toLocaleString("en-US");
const size = (bytes: number) => (bytes < 2 ** 20 ? `${bytes / 2 ** 10} KiB` : `${bytes / 2 ** 20} MiB`);
const characters = (number: number) => `${count(number)} characters`;
const memory = (room) => `${room.items} items, ${characters(room.characters)}`;

const FLOODS = `Each caller has a lane: a session, an MCP client, the hooks of one agent's process, or all that only the shared credential
identifies. The lanes take turns of ${LIMITS.callsATurn} calls, so nobody waits behind a whole flood. The person does not wait for a
turn. An MCP batch counts as all its calls. Hooks and MCP clients name their own lane, which stops a runaway loop and not a program
that [means harm](safety.md).`;

const SECTIONS: [heading: string, rows: Row[]][] = [
  [
    `## Calls\n\n${FLOODS}`,
    [
      ["Calls under way, in one lane", LIMITS.callsAtOnce, "429"],
      ["Calls in a minute, in one lane", LIMITS.callsAMinute, "429"],
      ["Bodies in a minute, in one lane", size(LIMITS.bytesAMinute), "429"],
      ["The person's calls under way", LIMITS.personsCallsAtOnce, "429"],
      ["Audits under way, for one agent", LIMITS.slowCallsAtOnce, "429"],
      ["Answers kept for one caller's repeats", size(LIMITS.rememberedAnswerBytes), "Its oldest are forgotten"],
    ],
  ],
  [
    "## Connections and streams",
    [
      [
        "A request's body",
        `${size(LIMITS.requestBytes)}, ${count(LIMITS.requestValues)} values, ${LIMITS.requestDepth} deep`,
        "400",
      ],
      ["Its headers", size(LIMITS.headerBytes), "431"],
      [
        "The time to send the headers, and the whole",
        `${LIMITS.headerSeconds} s, ${LIMITS.requestSeconds} s`,
        "408, up to 30 s later",
      ],
      ["Connections", LIMITS.connections, "The longest idle one is closed"],
      ["A connection's rest between two calls", `${LIMITS.idleConnectionSeconds} s`, "It is closed"],
      ["Event streams, half of them kept for windows", LIMITS.eventStreams, "429"],
      ["Events that a stream has not read", size(LIMITS.unreadEventBytes), "It is closed, and a window joins again"],
      ["A line to `overseer mcp`", size(LIMITS.mcpLineBytes), "It says so and exits"],
      ["A line to `overseer acp`", size(LIMITS.acpLineBytes), "It says so and exits"],
      ["Sessions of one `overseer acp`", LIMITS.acpSessions],
      ["A backend's output in one turn", `${OUTPUT_LIMIT_MEGABYTES} MB`, "Its run fails"],
      ["A hook's payload", size(LIMITS.hookPayloadBytes), "Dropped, and the agent carries on"],
      ["Hook reports that wait for a host", LIMITS.spooledReports, "The agent with most loses its oldest"],
      [
        "Hook reports that wait for room on the disk",
        `${LIMITS.spooledReports}, ${size(LIMITS.keptReportBytes)}`,
        "The same",
      ],
    ],
  ],
  [
    "## Fields\n\nEvery text, list and map in an operation's input has a bound, and a refusal names the field. These are the common ones.",
    [
      ["A text", characters(LIMITS.text)],
      ["A text that a hook or a task overheard", characters(LIMITS.capturedText), "Cut in the middle"],
      ["A title", characters(LIMITS.title)],
      ["A name, id or key", characters(LIMITS.name)],
      ["A time", `The year ${new Date(LIMITS.latestTime).getUTCFullYear()}`],
      ["Nesting in a contract", LIMITS.contractDepth],
      ["A path", characters(LIMITS.path)],
      ["A question's options", `${LIMITS.options}, of ${characters(LIMITS.option)}`],
      ["Questions on one card", LIMITS.questionsPerCard],
      ["Files with one message", `${LIMITS.filesPerMessage}, of ${LARGEST_MB} MB`],
      ["Arguments, variables, headers, custom backends", LIMITS.entries],
      ["A page of a listing", LIMITS.page],
      ["Cards in one action, and in the inbox's outline", LIMITS.cardsAtOnce],
      ["A window's terminals", LIMITS.terminals],
      ["Files that one tool call edited", LIMITS.editedFiles, "The rest are not attributed"],
      ["A task's named problems", LIMITS.namedProblems, "The rest are counted"],
    ],
  ],
  [
    "## Counts",
    [
      ["Open cards from one session, and beside them its dialogs", LIMITS.openCardsPerSource],
      ["Open alerts from the person's scripts", LIMITS.personsOpenAlerts],
      ["Cards that overseers hold", MOST_HELD, "They go to the person"],
      [
        "MCP sessions with one name in one project",
        LIMITS.likeClientSessions,
        "One with nothing open is forgotten, else refused",
      ],
      ["MCP sessions in all", LIMITS.clientSessions, "The same"],
      ["Live conversations of one agent's process", LIMITS.conversationsPerProcess],
      ["Standing agents and overseers", MOST_AGENTS],
      ["Messages that wait for one agent, from the person or from a crew's tasks", LIMITS.waitingMessages],
      ["Messages between two agents in a day", PER_PAIR_A_DAY],
      ["An agent's wakes, and its watches", `${MOST_WAKES}, ${MOST_WATCHES}`],
      ["An agent's `NOTES.md`", size(NOTES_BYTES)],
      ["Skills in one folder", MOST_IN_A_FOLDER, "The rest are left out"],
      ["MCP servers from one source", MOST_SERVERS],
      ["Tools of one MCP server", MOST_TOOLS, "The rest are left out"],
      ["A memory item", characters(ITEM_LENGTH)],
      ["A memory, when an agent adds to it", memory(ROOM.agents)],
      ["A memory, when the person does", memory(ROOM.person)],
      ["An agent's workers at once", MOST_WORKERS],
      ["A worker's unread messages, and its unanswered urgent updates", `${MOST_UNREAD}, ${MOST_URGENT_UPDATES}`],
      ["Ignored files copied into a worktree", `${count(MOST_FILES)}, ${MOST_MEGABYTES} MB`],
      ["Audits under way", MOST_AUDITS],
      ["Crews under way", MOST_CREWS],
      ["A crew's open tasks, and all its tasks", `${MOST_OPEN}, ${count(LIMITS.crewTasks)}`],
      ["A crew's log", KEPT_ENTRIES, "The oldest entries are forgotten"],
      ["One-off copies in an hour, across the fleet", COPIES_AN_HOUR],
      ["The peers and the reviews that one agent asks for in an hour", `${PEERS_AN_HOUR}, ${MOST_ASKED_AN_HOUR}`],
      ["An overseer's reports, and its changes of pace, in an hour", Object.values(ROUNDS_AN_HOUR).join(", ")],
      ["An overseer's extra check-ins", MOST_EXTRAS],
      ...[...undescribed].map((name): Row => [code(name), ALL_LIMITS[name]]),
    ],
  ],
];

export function limitsPage(): string {
  const cells = ([what, most, past = "Refused"]: Row) => [what, typeof most === "number" ? count(most) : most, past];
  return page(
    "Limits",
    "the constants that enforce them",
    "Whatever a caller controls has a limit. A refusal names it and changes nothing. A number in the last column is an\n[HTTP status](api.md#routes). [Spending](spending.md) has its own limits.",
    ...SECTIONS.flatMap(([heading, rows]) => [heading, table(["What", "At most", "Past it"], rows.map(cells))]),
  );
}

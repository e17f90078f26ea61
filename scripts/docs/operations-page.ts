import { z } from "zod";
import { operationTable } from "../../src/overseer/api/operations";
import type { Operation } from "../../src/overseer/base/operation";
import { code, link, page, table } from "./markdown";

/** The page that explains an operation, by its name or else by the part before the dot. */
const EXPLAINED_IN = {
  "agents.archive": "keeper.md#archiving",
  "agents.list": "spending.md#usage",
  "agents.message": "agent-tools.md",
  "agents.messages": "hub.md#chat",
  "agents.resume": "spending.md#the-breaker",
  "overseers.brief": "check-ins.md#the-brief",
  "overseers.judge": "screening.md",
  "overseers.pace": "check-ins.md",
  "overseers.round": "check-ins.md",
  "sessions.ask": "agent-tools.md#ask",
  "sessions.cancel": "agent-tools.md",
  "sessions.send": "agent-tools.md",
  "windows.claimNotifications": "screening.md#the-interrupt-budget",
  agents: "agents.md",
  audits: "audit-in-the-editor.md",
  checkIns: "check-ins.md",
  collisions: "collisions.md",
  copies: "copies.md",
  crews: "crews.md",
  memory: "memory.md",
  overseers: "overseers.md",
  reviews: "reviews.md",
  screening: "screening.md",
  scribe: "scribe.md",
  servers: "mcp-servers.md",
  sessions: "sessions.md",
  settings: "settings.md",
  skills: "skills.md",
  wakes: "agent-tools.md#wake",
  workers: "workers.md",
  worktrees: "worktrees.md",
};
const MOST_SHOWN = 6;

const fieldsOf = (schema: z.ZodType, io: "input" | "output") => z.toJSONSchema(schema, { io, unrepresentable: "any" });

function takes(input: z.ZodType): string {
  const { properties = {}, required = [] } = fieldsOf(input, "input");
  const shown = Object.entries(properties).map(([name, field]) => {
    const choices = field.enum?.length <= MOST_SHOWN ? ` (${field.enum.join(", ")})` : "";
    return (required.includes(name) ? `**${code(name)}**` : code(name)) + choices;
  });
  return shown.join(", ");
}

function gives(output: z.ZodType): string {
  const names = Object.keys(fieldsOf(output, "output").properties ?? {}).map(code);
  return (names.length > MOST_SHOWN ? [...names.slice(0, 2), `${names.length - 2} more`] : names).join(", ");
}

function row([name, { callers, tool, input, output, description, needsApproval, hooksBy }]: [
  string,
  Operation,
]): string[] {
  return [
    link(code(name), EXPLAINED_IN[name] ?? EXPLAINED_IN[name.split(".")[0]]),
    hooksBy ? "hook" : callers.join(", "),
    tool ? code(tool) : "",
    description + (needsApproval ? " [Needs approval](api.md#calls-that-need-approval)." : ""),
    takes(input),
    gives(output),
  ];
}

export function operationsPage(): string {
  // No handler is called, so they need nothing.
  const operations: [string, Operation][] = Object.entries(operationTable({} as never));
  return page(
    "Operations",
    "each operation's definition",
    "Everything that anyone can do. [API](api.md) says how to call an operation and who has which role. A field in bold is\nrequired. An `agent` is named by its name or id. A tool's description speaks to the agent that calls it.",
    table(
      ["Operation", "Callers", "Tool", "Does", "Takes", "Gives"],
      operations.sort(([one], [other]) => (one < other ? -1 : 1)).map(row),
    ),
  );
}

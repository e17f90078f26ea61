import type { CommandRun } from "../audit/verdict";
import { amountText } from "../base/amount-text";
import { oneLine } from "../base/text";
import { localTime } from "../base/times";
import type { CrewView } from "./view";

const NAMED_FILES = 12;

const line = (label: string, text: string) => `  ${label.padEnd(10)}${oneLine(text, 1000)}`;
const runText = ({ command, outcome, durationMs }: CommandRun) =>
  `\`${command}\` ${outcome} (${(durationMs / 1000).toFixed(1)} s)`;

/** No cost reported is not the same as none. */
function costText({ dollars, tokens }: { dollars: number; tokens: number }): string {
  return `${dollars > 0 ? amountText(dollars, "dollars") : "None reported"}, ${amountText(tokens, "tokens")}`;
}

function domainText(domain: CrewView["domains"][number], index: number): string[] {
  const { name, state, worker, backend, status, rounds, patches, evidence, spent } = domain;
  const { files = [], fileCount = 0, commands = [] } = evidence ?? {};
  const more = fileCount > NAMED_FILES ? ` and ${fileCount - NAMED_FILES} more` : "";
  return [
    `${index + 1}. ${name}: ${state}`,
    worker && line("Worker", `${worker}, on ${backend}`),
    status && line("Now", status),
    evidence && line("Files", files.slice(0, NAMED_FILES).join(", ") + more || "None"),
    line("Rounds", `${rounds}${patches > 0 ? `, of which the lead patched ${patches}` : ""}`),
    ...commands.map((run) => line("Ran", runText(run))),
    evidence && line("Reviewer", evidence.review),
    line("Cost", costText(spent)),
  ].filter((each) => typeof each === "string");
}

export function taskText({
  id,
  title,
  status,
  ownerName,
  dueAt,
  isOverdue,
  waitsFor,
  proof,
  reason,
}: CrewView["tasks"][number]) {
  const due =
    dueAt !== null && status === "open" && `${isOverdue ? "overdue since" : "due"} ${localTime(dueAt).slice(0, 16)}`;
  const facts = [status, ownerName, due, waitsFor.length > 0 && `waits for ${waitsFor.join(", ")}`, proof ?? reason];
  return oneLine(`${id} ${title} (${facts.filter(Boolean).join("; ")})`, 600);
}

/** Where a mission stands. Once the suite has passed, it is the verification report. */
export function reportOf(crew: CrewView): string {
  const { name, goal, stage, target, branch, trouble, waits, domains, leftOut, integration, budget, spent } = crew;
  const unpriced =
    spent.unpricedTurns > 0 && spent.dollars > 0 ? `. ${spent.unpricedTurns} turns reported no cost` : "";
  const open = crew.tasks.filter(({ kind, status }) => kind !== "domain" && status === "open");
  const sections = [
    [trouble],
    [
      integration ? `VERIFIED${stage === "merged" ? " AND MERGED" : ""}: ${name}` : `${name}: ${stage}`,
      line("Goal", goal),
      waits && line("Waits", waits),
      ...leftOut.map((title) => line("Left out", title)),
    ],
    ...domains.map(domainText),
    [
      "The whole",
      integration &&
        line(
          "Branch",
          `${branch} at ${integration.commit.slice(0, 10)}, on ${target} at ${integration.base.slice(0, 10)}`,
        ),
      integration && line("Files", `${integration.files.length} changed`),
      ...(integration?.commands ?? []).map((run) => line("Suite", runText(run))),
      line("Cost", `${costText(spent)}, with the lead's${unpriced}`),
      budget && line("Budget", `${amountText(budget.dollars, "dollars")}, ${amountText(budget.tokens, "tokens")}`),
    ],
    open.length > 0 ? ["Open tasks", ...open.map((task) => `  ${taskText(task)}`)] : [],
  ];
  return sections
    .map((lines) => lines.filter(Boolean).join("\n"))
    .filter(Boolean)
    .join("\n\n");
}

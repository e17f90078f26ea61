import { plainText } from "../base/text";
import type { CommandRun, Finding, Trial, Verdict } from "./verdict";

const LISTED_FLAWS = 100;
const LISTED_FILES = 20;

/** The whole verdict in words: its headline, a rejection notice if it is one, and what was and was not checked. */
export function reportOf(verdict: Verdict): string {
  const parts = verdict.status === "rejected" ? [noticeOf(verdict)] : [];
  return [headlineOf(verdict), ...parts, ...detailsOf(verdict)].join("\n\n");
}

export function headlineOf({ status }: Pick<Verdict, "status">): string {
  if (status === "rejected") return "REJECTED";
  return status === "verified" ? "AUDITED & VERIFIED" : "AUDITED & VERIFIED (static checks only)";
}

/** What goes back to the worker. */
export function noticeOf({
  worker,
  domain,
  findings,
  findingsLeftOut,
  verify,
}: Pick<Verdict, "worker" | "domain" | "findings" | "findingsLeftOut" | "verify">): string {
  const unlisted = Math.max(0, findings.length - LISTED_FLAWS) + findingsLeftOut;
  const passing = verify.length > 0 ? verify : ["overseer audit"];
  return [
    "[OVERSEER REJECTION NOTICE]",
    `Worker ID: ${inLine(worker ?? "unnamed")}`,
    `Target Domain: ${inLine(domain ?? "unnamed")}`,
    "Status: REJECTED — REWORK REQUIRED",
    "",
    "1. Flaws Detected:",
    ...findings
      .slice(0, LISTED_FLAWS)
      .flatMap((finding) => [
        `   - File: ${placeOf(finding)}`,
        `     Issue: ${inLine(finding.issue)} [${finding.rule}]`,
        `     Evidence: ${continued(finding.evidence, 15)}`,
      ]),
    ...(unlisted > 0 ? [`   - And ${unlisted} more.`] : []),
    "",
    "2. Required Remediation:",
    ...new Set(findings.map(({ rule, remedy }) => `   - ${remedy} [${rule}]`)),
    "",
    `Re-submit only after passing: ${passing.map((command) => `\`${inLine(command)}\``).join(", ")}.`,
  ].join("\n");
}

function detailsOf(verdict: Verdict): string[] {
  const { files, proof, worker, domain } = verdict;
  const unexamined = files.filter(({ examined, reason }) => examined === "none" || reason === "unparsable");
  const textOnly = files.filter(({ examined }) => examined === "text").map(({ path }) => inLine(path));
  const more = textOnly.length > LISTED_FILES ? [`and ${textOnly.length - LISTED_FILES} more`] : [];
  const summary = [
    ...(verdict.status !== "rejected" && worker ? [`Worker ID: ${inLine(worker)}`] : []),
    ...(verdict.status !== "rejected" && domain ? [`Target Domain: ${inLine(domain)}`] : []),
    `Tree: ${verdict.tree}`,
    `Changed files: ${files.length}`,
  ];
  return [
    summary.join("\n"),
    section("Commands", verdict.commands.map(describeRun)),
    section("Proof", [
      ...describeTrial("Changed tests on the old code", proof?.changedTestsOnOldCode),
      ...describeTrial("Old tests on the new code", proof?.oldTestsOnNewCode),
    ]),
    section(
      "Waived",
      verdict.waived.map((one) => `${placeOf(one)}: ${inLine(one.issue)} [${one.rule}] ${inLine(one.reason)}`),
    ),
    section(
      "Not examined",
      unexamined.map(({ path, reason }) => `${inLine(path)} (${reason})`),
    ),
    section("Only the boundary and text rules applied to", [...textOnly.slice(0, LISTED_FILES), ...more]),
    section("Left for you to judge", verdict.leftToReview.map(inLine)),
    section("Notes", verdict.notes.map(inLine)),
    section("No verify command was given. The project's manifests suggest", verdict.suggestedCommands),
  ].filter(Boolean);
}

function describeRun({ command, outcome, durationMs, log }: CommandRun): string {
  const summary = `\`${inLine(command)}\` ${outcome.replace("-", " ")} (${(durationMs / 1000).toFixed(1)} s)`;
  return log ? `${summary}. Log: ${inLine(log)}` : summary;
}

function describeTrial(title: string, trial: Trial | undefined): string[] {
  if (!trial) return [];
  const runs = trial.runs.flatMap((run) => [describeRun(run), ...(run.outcome === "passed" ? [] : [run.lastLines])]);
  return [continued([`${title}: ${trial.outcome.replace("-", " ")}. ${trial.meaning}`, ...runs].join("\n").trim(), 7)];
}

function section(title: string, items: string[]): string {
  return items.length > 0 ? [`${title}:`, ...items.map((item) => `   - ${item}`)].join("\n") : "";
}

function placeOf({ file, line }: Finding): string {
  return file === null ? "(verify command)" : `${inLine(file)}:${line}`;
}

/** A line break in a name must not start a line of the report. */
function inLine(text: string): string {
  const escaped = text.replace(/[\n\r\t]/g, (character) => JSON.stringify(character).slice(1, -1));
  return plainText(escaped).replace(/[\u2028\u2029]/g, "\ufffd");
}

function continued(text: string, indent: number): string {
  return plainText(text).replace(/[\n\u2028\u2029]/g, `\n${" ".repeat(indent)}`);
}

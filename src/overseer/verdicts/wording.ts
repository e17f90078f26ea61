import { join } from "node:path";
import type { Finding } from "../audit/verdict";
import { oneLine } from "../base/text";
import type { Evidence } from "../inbox/evidence";
import type { Judgment } from "./watches";

const LISTED_ON_A_CARD = 10;

export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const flawCount = ({ findings, findingsLeftOut }: { findings: Finding[]; findingsLeftOut: number }) =>
  counted(findings.length + findingsLeftOut, "flaw");

/** It says "verified" only of a tree on which commands ran. */
export function sentenceOf(judgment: Judgment): string {
  const { status, commands, ownFiles, unknownFiles } = judgment;
  const unknown = unknownFiles > 0 ? ` (${unknownFiles} of unknown authorship)` : "";
  const files = `${counted(ownFiles + unknownFiles, "changed file")}${unknown}`;
  if (status === "rejected") return `The audit found ${flawCount(judgment)} in ${files}.`;
  if (status === "verified") return `Verified: ${commands.join(", ")} passed, with ${files}.`;
  return `The static checks passed on ${files}.${commands.length === 0 ? " No command ran." : ""}`;
}

/** Of a command's output, the end says what went wrong. */
const excerptOf = ({ file, evidence }: Pick<Finding, "file" | "evidence">) =>
  file === null ? evidence.split("\n").slice(-6).join("\n") : oneLine(evidence, 160);

export function cardEvidenceOf({ findings, findingsLeftOut }: Judgment, root: string): Evidence {
  const listed = findings.slice(0, LISTED_ON_A_CARD).map(({ file, line, issue, rule, evidence, isOwn }) => ({
    ...{ file: file && oneLine(file, 200), path: file && join(root, file), line },
    ...{ issue, rule, excerpt: excerptOf({ file, evidence }), isOwn },
  }));
  return { type: "findings", findings: listed, leftOut: findings.length + findingsLeftOut - listed.length };
}

export function cardBodyOf({ findings, findingsLeftOut }: Judgment): string {
  const listed = findings.slice(0, LISTED_ON_A_CARD);
  const section = (heading: string, isOwn: boolean) => {
    const lines = listed
      .filter((finding) => finding.isOwn === isOwn)
      .map(({ file, line, issue, rule, evidence }) => {
        const shown = excerptOf({ file, evidence }).replaceAll("\n", "\n    ");
        return `${file === null ? "" : `${oneLine(file, 200)}:${line}: `}${issue} [${rule}]\n    ${shown}`;
      });
    return lines.length > 0 ? [[heading, ...lines].join("\n")] : [];
  };
  const more = findings.length + findingsLeftOut - listed.length;
  return [
    ...section("In its own changes:", true),
    ...section("In changes of unknown authorship, which are never sent back:", false),
    ...(more > 0 ? [`And ${more} more. "Overseer: Audit Changes" lists them.`] : []),
  ].join("\n\n");
}

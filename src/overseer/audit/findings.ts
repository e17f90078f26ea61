import { scrubSecrets } from "../base/secrets";
import { clip, oneLine, plainText } from "../base/text";
import type { Waiver } from "./contract";
import { ENGINE_RULES } from "./engine-rules";
import { globMatcher } from "./globs";
import type { Finding, Verdict } from "./verdict";

const LISTED_FINDINGS = 2000;
const ISSUE_CHARACTERS = 400;
const EVIDENCE_CHARACTERS = 4000;

/** Sorts findings, sets the waived ones apart, and makes all of them fit to show. */
export async function settle(
  all: Finding[],
  waivers: Waiver[],
): Promise<Pick<Verdict, "findings" | "waived" | "findingsLeftOut">> {
  const scopes = waivers.map((waiver) => ({ ...waiver, covers: waiver.files?.length && globMatcher(waiver.files) }));
  const findings: Finding[] = [];
  const waived: Verdict["waived"] = [];
  let findingsLeftOut = 0;
  const distinct = new Map(all.map((one) => [JSON.stringify([one.rule, one.file, one.line, one.issue]), one]));
  for (const finding of [...distinct.values()].sort(byPlace)) {
    const waiver = scopes.find(({ rule, covers }) => rule === finding.rule && (!covers || covers(finding.file ?? "")));
    if ((waiver ? waived : findings).length >= LISTED_FINDINGS) findingsLeftOut++;
    else if (waiver) waived.push({ ...(await fitToShow(finding)), reason: waiver.reason ?? "The contract waives it." });
    else findings.push(await fitToShow(finding));
  }
  return { findings, waived, findingsLeftOut };
}

async function fitToShow(finding: Finding): Promise<Finding> {
  // The boundary quotes only paths, and the scrubber is slow to load.
  const scrub = finding.rule === ENGINE_RULES.boundary.id ? (text: string) => text : scrubSecrets;
  return {
    ...finding,
    issue: oneLine(await scrub(finding.issue), ISSUE_CHARACTERS),
    evidence: clip(plainText(await scrub(finding.evidence)), EVIDENCE_CHARACTERS),
  };
}

function byPlace(a: Finding, b: Finding): number {
  if (a.file === b.file) return (a.line ?? 0) - (b.line ?? 0);
  return (a.file ?? "") < (b.file ?? "") ? -1 : 1;
}

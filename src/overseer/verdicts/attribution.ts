import { ENGINE_RULES } from "../audit/engine-rules";
import type { Verdict } from "../audit/verdict";
import { clipMiddle } from "../base/text";
import type { Judgment } from "./watches";

const KEPT_FINDINGS = 50;
const EVIDENCE_LENGTH = 1500;

/** A file is a session's own when its tools edited it and no other session's did. Undefined when nothing bears on it. */
export function attribute(
  verdict: Verdict,
  edits: { own: ReadonlySet<string>; others: ReadonlySet<string> },
  terms: string,
): Judgment | undefined {
  const authorOf = (path: string) => {
    if (edits.own.has(path) === edits.others.has(path)) return "unknown";
    return edits.own.has(path) ? "own" : "another";
  };
  const authors = verdict.files.map(({ path }) => authorOf(path));
  const count = (author: string) => authors.filter((each) => each === author).length;
  if (count("another") === authors.length) return undefined;
  // A command that fails is the fault of whoever changed anything.
  const ofCommands = count("own") === authors.length ? "own" : "unknown";
  const findings = verdict.findings
    .flatMap((finding) => {
      const author = finding.file === null ? ofCommands : authorOf(finding.file);
      const isOwn = author === "own" && finding.rule !== ENGINE_RULES.treeChanged.id;
      const isAnothers = author === "another" && finding.rule !== ENGINE_RULES.treeChanged.id;
      return isAnothers ? [] : [{ ...finding, evidence: clipMiddle(finding.evidence, EVIDENCE_LENGTH), isOwn }];
    })
    .sort((a, b) => Number(b.isOwn) - Number(a.isOwn));
  return {
    status: findings.length > 0 ? "rejected" : verdict.status === "verified" ? "verified" : "static-only",
    trees: [verdict.tree, ...(verdict.treeAfterCommands ? [verdict.treeAfterCommands] : [])],
    findings: findings.slice(0, KEPT_FINDINGS),
    findingsLeftOut: verdict.findingsLeftOut + Math.max(0, findings.length - KEPT_FINDINGS),
    commands: verdict.commands.map(({ command }) => command),
    ownFiles: count("own"),
    unknownFiles: count("unknown"),
    terms,
  };
}

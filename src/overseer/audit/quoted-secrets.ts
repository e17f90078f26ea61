import { SECRET_MARK, secretsIn } from "../base/secrets";
import type { ChangedFile } from "./rule";
import type { Finding } from "./verdict";

const RECOGNISED_START = 6;

/**
 * A rule may quote a secret cut short, or without the name that gives it away, and then no scrubber knows it.
 * So the secrets are looked for in the whole file, and taken out of whatever quotes that file.
 */
export async function withoutQuotedSecrets(findings: Finding[], files: ChangedFile[]): Promise<Finding[]> {
  const cited = new Set(findings.map(({ file }) => file));
  const secretsByPath = new Map<string | null, string[]>();
  for (const { before, after } of files) {
    const paths = [before?.path, after?.path].flatMap((path) => (path !== undefined && cited.has(path) ? path : []));
    if (paths.length === 0) continue;
    const text = `${before?.text ?? ""}\n${after?.text ?? ""}`;
    const secrets = new Set((await secretsIn(text, { isThorough: false })).map((range) => text.slice(...range)));
    for (const path of paths) secretsByPath.set(path, [...secrets]);
  }
  const onSecretLine = new Set(
    findings.filter(({ rule }) => rule === "secret").map(({ file, line }) => `${file}:${line}`),
  );
  return findings.map((finding) => {
    const hide = (text: string) => (secretsByPath.get(finding.file) ?? []).reduce(without, text);
    const isWithheld = finding.rule !== "secret" && onSecretLine.has(`${finding.file}:${finding.line}`);
    const evidence = isWithheld ? "The line holds a secret, and is not shown." : hide(finding.evidence);
    return { ...finding, issue: hide(finding.issue), evidence };
  });
}

/** Takes out the secret where it stands whole, and where it stops at the text's end or at an ellipsis. */
function without(text: string, secret: string): string {
  const rest = text.replaceAll(secret, SECRET_MARK);
  const start = rest.lastIndexOf(secret.slice(0, RECOGNISED_START));
  const isCutShort = start >= 0 && secret.startsWith(rest.slice(start).replace(/(…|\.{3}).*/s, ""));
  return isCutShort ? rest.slice(0, start) + SECRET_MARK : rest;
}

import { secretsIn } from "../../base/secrets";
import type { Flaw, Rule, Version } from "../rule";

/** What nearly every credential has near it. Without any, the scanner is not even loaded. */
const CAUSE =
  /secret|token|passw|pwd|(api|access|private|auth)[_ -]?key|authorization|:\/\/[^\s/:]*:[^\s/]+@|hooks\.slack|\b(AKIA|ASIA|AIza|eyJ|gh[pousr]_|github_pat_|glpat-|xox\w-|xapp-|npm_|sk-|[sr]k_live|SG\.|shp\w\w_|lin_api|ops_|hf_)/i;
const LONG_RUN = /(?=[\w+/=.-]{0,99}\d)[\w+/=.-]{20}/;
const ISSUED =
  /^(AKIA|ASIA|AIza|gh[pousr]_|github_pat_|glpat-|xox\w-|xapp-|npm_|sk-|[sr]k_live|SG\.|shp\w\w_|lin_api|ops_|hf_|ovsr_|https:\/\/hooks)/;
const PLACEHOLDER =
  /example|sample|dummy|fake|placeholder|change.?(me|it|this)|your|redacted|replace|insert|not.?a?.?real|test|mock|todo|x{5}|\*{3}|0{8}|\.{3}|123456|abcdef|^(pass(word|wd)?|secret|postgres|root|admin|user|guest)\d{0,3}$/i;
const THROWAWAY =
  /(^|\/)(tests?|__tests__|spec|fixtures?|testdata|examples?|docs?)\/|[._-](test|spec)\.|(^|\/)test_|\.(example|sample|template|md|rst)$|lock|go\.sum$/i;
const LOCAL = /@(localhost|127\.0\.0\.1|\[::1\]|[\w-]+|[\w.-]*example\.\w+|[\w.-]+\.(test|invalid|local))(?![\w.-])/;

function isReal(secret: string, line: string, { path, syntax }: Version): boolean {
  if (/PRIVATE KEY/.test(secret) || /^[\w+/=]{60,}\s/.test(secret))
    return /[\w+/]{60}/.test(secret) && !/(^|\/)(tests?|testdata|fixtures?)\//.test(path);
  if (PLACEHOLDER.test(secret) || /^[sr]k_test/.test(secret) || new Set(secret).size < 7) return false;
  if (ISSUED.test(secret)) return /\d/.test(secret) || /^A[KS]IA/.test(secret);
  if (THROWAWAY.test(path) || /[$<{%]\(?[\w{]/.test(secret.replace(/%[0-9A-F]{2}/g, ""))) return false;
  if (/:\/\/\S*:\S+@/.test(line)) return !LOCAL.test(line) && !/:[$<{%]/.test(line);
  // In code, what stands outside quotes is a name.
  if (syntax && !/["'`]((bearer|basic|token) )?$/i.test(line.slice(0, Math.max(0, line.indexOf(secret))))) return false;
  const isWords = secret
    .split(/[-_./]/)
    .every(
      (part) =>
        /^([A-Za-z][a-z]*)*\d{0,4}$|^[A-Z]+\d{0,4}$/.test(part) && !/[A-Z][a-z]?[A-Z][a-z]?[A-Z][a-z]/.test(part),
    );
  return secret.length >= 12 && !isWords;
}

export const secret: Rule = {
  id: "secret",
  description: "A key, token or password on an added line. Placeholders and documented example keys pass.",
  remedy: "Take it out, read it from the environment or a secret store, and have it revoked if it is real.",
  async check({ files }) {
    const flaws: Flaw[] = [];
    for (const { before, after } of files) {
      if (!after || !CAUSE.test(after.text)) continue;
      const lines = after.text.split("\n");
      const oldLines = new Set(before?.text.split("\n"));
      const added = lines.map((line) => (oldLines.has(line) ? "" : line));
      const isSuspect = (line = "") =>
        CAUSE.test(line) && (LONG_RUN.test(line) || /[=:]\s*["']?\S*\d|PRIVATE KEY/.test(line));
      const isKey = added.some((line) => line.includes("PRIVATE KEY"));
      const text = added.map((line) => (isKey || isSuspect(line) ? line : "")).join("\n");
      const reported = new Set<number>();
      for (const [start, end] of await secretsIn(text, { isThorough: isKey || LONG_RUN.test(text) })) {
        const found = text.slice(start, end);
        const line = text.slice(0, start).split("\n").length;
        if (reported.has(line) || (reported.has(line - 1) && isKey) || !isReal(found, lines[line - 1] ?? "", after))
          continue;
        if (files.some((file) => file.before?.text.includes(found))) continue;
        reported.add(line);
        flaws.push({
          file: after.path,
          line,
          issue: "A secret is written into the file.",
          evidence: `${found.length} characters, not shown`,
        });
      }
    }
    return flaws;
  },
};

import { isAbsolute } from "node:path";
import { reportOf } from "../audit/notice";
import type { Verdict } from "../audit/verdict";
import { OverseerError } from "../base/errors";
import type { Caller } from "../base/operation";
import { oneLine } from "../base/text";
import type { Ledger } from "../ledger/ledger";
import type { Sandbox } from "../sandbox/rules";
import { projectOf } from "../sessions/project";
import type { Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import type { Settings } from "../settings/settings";
import type { Auditor } from "./auditor";
import type { Baselines } from "./baselines";
import { checkoutOf } from "./checkout";
import type { Freshness } from "./freshness";
import type { ProjectAudits } from "./projects";
import type { Watches } from "./watches";
import { counted, flawCount } from "./wording";

export interface AskedAuditNeeds {
  env: NodeJS.ProcessEnv;
  ledger: Ledger;
  settings: Settings;
  sessions: Sessions;
  watches: Watches;
  projectAudits: ProjectAudits;
  auditor: Auditor;
  baselines: Baselines;
  freshness: Freshness;
  sandboxOf(session: Session): Sandbox | undefined;
}

export function requireCheckout(folder: string): string {
  const root = isAbsolute(folder) ? checkoutOf(folder) : undefined;
  if (root) return root;
  throw new OverseerError(
    "not-found",
    `folder: "${oneLine(folder, 200)}" is not the full path of a folder in a git repository.`,
  );
}

export function folderOf({ sessions, watches }: AskedAuditNeeds, { sessionId }: Caller): string {
  const folder = watches.find(sessionId)?.root ?? sessions.find(sessionId)?.project;
  if (folder) return folder;
  throw new OverseerError("invalid", "folder: give the full path of the repository to audit.");
}

export function summaryOf(judged: Verdict): string {
  const files = counted(judged.files.length, "changed file");
  if (judged.status === "rejected") return `The audit found ${flawCount(judged)} in ${files}.`;
  if (judged.status === "verified") return `Verified: ${judged.verify.join(", ")} passed, with ${files}.`;
  return judged.files.length === 0
    ? "There are no changes to audit."
    : `The static checks passed on ${files}. No command ran.`;
}

/** The command's headline says "verified" even of static checks, which the editor never does. */
export function wordsOf(judged: Verdict): string {
  const report = reportOf(judged);
  return judged.status === "static-only" ? report.replace(/^.*/, "PASSED (static checks only)") : report;
}

/** An audit that the person or an agent asked for. */
export async function runAsked(
  needs: AskedAuditNeeds,
  root: string,
  signal: AbortSignal,
  agent?: Caller,
): Promise<Verdict> {
  const { env, settings, sessions, watches, projectAudits, auditor, baselines } = needs;
  const session = sessions.find(agent?.sessionId);
  const watch = session && watches.find(session.id)?.root === root ? watches.find(session.id) : undefined;
  const contract = projectAudits.contractFor(await projectOf(root), watch?.waivers);
  const isPaused = agent !== undefined && settings.read().paused;
  const whyNot = !projectAudits.isTrusted(root, session)
    ? "the workspace is not trusted"
    : isPaused && "everything is paused";
  const baseline = watch?.baseline ?? undefined;
  const logFolder = baselines.newLogFolder();
  const judged = await auditor.audit({
    repo: root,
    baseline,
    contract,
    runCommands: !whyNot,
    env,
    confinement: { sandbox: session && needs.sandboxOf(session) },
    logFolder,
    signal,
  });
  if (whyNot && judged.verify.length > 0) judged.notes.push(`No command ran, because ${whyNot}.`);
  return judged;
}

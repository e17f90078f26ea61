import { isAbsolute } from "node:path";
import { z } from "zod";
import { reportOf } from "../audit/notice";
import { type Verdict, verdict } from "../audit/verdict";
import { OverseerError } from "../base/errors";
import { nothing, path } from "../base/fields";
import { LIMITS } from "../base/limits";
import { AGENTS, type Caller, EVERYONE, operation, PERSON } from "../base/operation";
import { clipMiddle, oneLine } from "../base/text";
import type { Ledger } from "../ledger/ledger";
import { projectOf } from "../sessions/project";
import type { Sessions } from "../sessions/sessions";
import type { Settings } from "../settings/settings";
import type { Auditor } from "./auditor";
import type { Baselines } from "./baselines";
import { checkoutOf } from "./checkout";
import type { Freshness } from "./freshness";
import type { ProjectAudits } from "./projects";
import { judgment, type Watches } from "./watches";
import { counted, flawCount } from "./wording";

interface Needs {
  env: NodeJS.ProcessEnv;
  ledger: Ledger;
  settings: Settings;
  sessions: Sessions;
  watches: Watches;
  projectAudits: ProjectAudits;
  auditor: Auditor;
  baselines: Baselines;
  freshness: Freshness;
}

function requireCheckout(folder: string): string {
  const root = isAbsolute(folder) ? checkoutOf(folder) : undefined;
  if (root) return root;
  throw new OverseerError(
    "not-found",
    `folder: "${oneLine(folder, 200)}" is not the full path of a folder in a git repository.`,
  );
}

function folderOf({ sessions, watches }: Needs, { sessionId }: Caller): string {
  const folder = watches.find(sessionId)?.root ?? sessions.find(sessionId)?.project;
  if (folder) return folder;
  throw new OverseerError("invalid", "folder: give the full path of the repository to audit.");
}

function summaryOf(judged: Verdict): string {
  const files = counted(judged.files.length, "changed file");
  if (judged.status === "rejected") return `The audit found ${flawCount(judged)} in ${files}.`;
  if (judged.status === "verified") return `Verified: ${judged.verify.join(", ")} passed, with ${files}.`;
  return judged.files.length === 0
    ? "There are no changes to audit."
    : `The static checks passed on ${files}. No command ran.`;
}

/** The command's headline says "verified" even of static checks, which the editor never does. */
function wordsOf(judged: Verdict): string {
  const report = reportOf(judged);
  return judged.status === "static-only" ? report.replace(/^.*/, "PASSED (static checks only)") : report;
}

async function run(needs: Needs, root: string, signal: AbortSignal, agent?: Caller): Promise<Verdict> {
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
    logFolder,
    signal,
  });
  if (whyNot && judged.verify.length > 0) judged.notes.push(`No command ran, because ${whyNot}.`);
  return judged;
}

export function auditOperations(needs: Needs) {
  const { ledger, sessions, watches, freshness } = needs;

  function record(judged: Verdict, { name, sessionId }: Caller): void {
    const action = judged.status === "rejected" ? "audit.rejected" : "audit.passed";
    ledger.record({
      actor: name,
      action,
      summary: judged.root,
      detail: summaryOf(judged),
      reason: "It was asked for.",
      sessionId,
    });
  }

  return {
    "audits.run": operation({
      description: "Audits a repository's uncommitted changes, with the commands that the person set for its project.",
      callers: PERSON,
      input: z.strictObject({ folder: path }),
      output: z.object({ verdict, summary: z.string(), report: z.string() }),
      prepare: ({ folder }, abandoned) => run(needs, requireCheckout(folder), abandoned),
      handle(_input, caller, judged) {
        record(judged, caller);
        return { verdict: judged, summary: summaryOf(judged), report: wordsOf(judged) };
      },
    }),

    "audits.runForAgent": operation({
      description: "Audits your changes for cheats and flaws, and runs the checks that the person set up.",
      callers: AGENTS,
      tool: "audit",
      toolEffect: "runs",
      input: z.strictObject({ folder: path.optional().describe("Another repository") }),
      output: z.object({ status: verdict.shape.status, report: z.string() }),
      prepare: ({ folder }, abandoned, callerOf) =>
        run(needs, requireCheckout(folder ?? folderOf(needs, callerOf())), abandoned, callerOf()),
      handle(_input, caller, judged) {
        record(judged, caller);
        return { status: judged.status, report: clipMiddle(wordsOf(judged), LIMITS.text) };
      },
    }),

    "audits.list": operation({
      description: "Lists the findings of each session's last audit, with whether its tree has changed since.",
      callers: PERSON,
      input: nothing,
      output: z.object({
        items: z.array(
          judgment
            .pick({ status: true, findings: true })
            .extend({ name: z.string(), root: z.string(), isStale: z.boolean() }),
        ),
      }),
      handle: () => ({
        items: watches.where("judgment IS NOT NULL LIMIT ?", [LIMITS.page]).flatMap(({ id, root, judgment }) => {
          const session = sessions.find(id);
          return session && judgment
            ? [{ ...judgment, root, name: session.name, isStale: session.verdict === "stale" }]
            : [];
        }),
      }),
    }),

    "audits.refresh": operation({
      description: "Marks the verdicts whose tree has changed as stale: those of one repository, or all that stand.",
      callers: EVERYONE,
      input: z.strictObject({ folder: path.optional() }),
      output: z.object({ items: z.array(z.object({ root: z.string(), tree: z.string().nullable() })) }),
      prepare: ({ folder }) =>
        Promise.all(
          (folder ? [requireCheckout(folder)] : freshness.standing()).map(async (root) => ({
            root,
            tree: (await freshness.look(root)) ?? null,
          })),
        ),
      handle(_input, _caller, items) {
        for (const { root, tree } of items) freshness.show(root, tree ?? undefined);
        return { items };
      },
    }),
  };
}

import { z } from "zod";
import { type Verdict, verdict } from "../audit/verdict";
import { OverseerError } from "../base/errors";
import { nothing, path } from "../base/fields";
import { LIMITS } from "../base/limits";
import { AGENTS, type Caller, EVERYONE, operation, PERSON } from "../base/operation";
import { clipMiddle } from "../base/text";
import { projectOf } from "../sessions/project";
import { type AskedAuditNeeds, folderOf, requireCheckout, runAsked, summaryOf, wordsOf } from "./asked-audits";
import { judgment } from "./watches";

interface Needs extends AskedAuditNeeds {
  watchers: { mayShow(caller: Caller, origin: { project: string | null }): boolean };
}

async function runForAgent(needs: Needs, folder: string | undefined, abandoned: AbortSignal, caller: Caller) {
  const root = requireCheckout(folder ?? folderOf(needs, caller));
  if (!needs.watchers.mayShow(caller, { project: await projectOf(root) }))
    throw new OverseerError("forbidden", "folder: the person keeps that project from overseers.");
  return runAsked(needs, root, abandoned, caller);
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
      prepare: ({ folder }, abandoned) => runAsked(needs, requireCheckout(folder), abandoned),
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
      isSlow: true,
      input: z.strictObject({ folder: path.optional().describe("Another repository") }),
      output: z.object({ status: verdict.shape.status, report: z.string() }),
      prepare: ({ folder }, abandoned, callerOf) => runForAgent(needs, folder, abandoned, callerOf()),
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
      description:
        "Marks the verdicts whose tree has changed as stale: those of one repository, or all that stand. Only the person is told which.",
      callers: EVERYONE,
      isSlow: true,
      input: z.strictObject({ folder: path.optional() }),
      output: z.object({ items: z.array(z.object({ root: z.string(), tree: z.string().nullable() })) }),
      prepare: ({ folder }) =>
        Promise.all(
          (folder ? [requireCheckout(folder)] : freshness.standing()).map(async (root) => ({
            root,
            tree: (await freshness.look(root)) ?? null,
          })),
        ),
      handle(_input, caller, items) {
        for (const { root, tree } of items) freshness.show(root, tree ?? undefined);
        return { items: caller.role === "person" ? items : [] };
      },
    }),
  };
}

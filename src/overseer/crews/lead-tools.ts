import { z } from "zod";
import type { Models } from "../agents/models";
import { OverseerError } from "../base/errors";
import { captured, id } from "../base/fields";
import { type Caller, EVERYONE, operation } from "../base/operation";
import { fenced } from "../base/text";
import { stage } from "../workers/worktrees/git";
import { diffOf } from "./git/branches";
import { applyPatch } from "./git/combining";
import { DIFF_LENGTH } from "./missions/acceptance";
import { escalate, retry } from "./missions/escalating";
import type { MissionNeeds } from "./missions/needs";
import { propose } from "./missions/planning";
import { planInput } from "./plan";
import { shortText } from "./task-operations";

const MOST_PATCHES = 3;
const refused = (why: string) => new OverseerError("refused", why);

const reworkInput = z.strictObject({
  crew: id.optional(),
  domain: id.optional().describe("Its name. With none, the stuck integration is meant."),
  action: z.enum(["show", "retry", "restart", "patch", "escalate"]),
  text: shortText.optional().describe("Advice for the worker, or why you escalate."),
  patch: z.string().max(100_000).optional().describe("A unified diff on top of the worker's change."),
});
type Rework = z.output<typeof reworkInput>;

export function leadTools(needs: MissionNeeds & { models: Models }) {
  const { models, workers, worktrees, crews, crewLog, domains } = needs;
  const isListedFor = (agentId: string | undefined) => crews.ledBy(agentId) !== undefined;

  function meant(input: Rework, caller: Caller) {
    const crew = crews.commanded(input.crew, caller);
    if (crew.stage === "merging") throw refused("The person has approved the merge.");
    const all = domains.of(crew);
    const domain = all.find(({ plan }) => plan.name.toLowerCase() === input.domain?.trim().toLowerCase());
    const isAboutWhole =
      input.domain === undefined && crew.stage === "stuck" && ["retry", "escalate"].includes(input.action);
    if (domain || isAboutWhole) return { crew, domain };
    throw new OverseerError(
      "invalid",
      `domain: name one of: ${all.map(({ plan }) => plan.name).join(", ") || "none yet"}.`,
    );
  }

  /** Reads or patches the worker's folder. */
  async function prepare(input: Rework, _abandoned: AbortSignal, callerOf: () => Caller) {
    const { domain } = meant(input, callerOf());
    if (!domain || (input.action !== "show" && input.action !== "patch")) return undefined;
    const [worker, worktree] = [domains.workerOf(domain), worktrees.find(domain.workerId ?? "")];
    if (!worktree?.base || worktree.status !== "ready" || worker?.endedAt === null)
      throw refused("action: its worker is at work, or has no worktree.");
    if (input.action === "show")
      return fenced(await captured(await diffOf(worktree.folder, worktree.base, await stage(worktree)), DIFF_LENGTH));
    if (worker?.state !== "rejected") throw refused("action: you may patch only after its worker's third rejection.");
    if (domain.patches >= MOST_PATCHES) throw refused(`action: it was patched ${MOST_PATCHES} times. Escalate it.`);
    if (!input.patch) throw new OverseerError("invalid", "patch: is missing.");
    await stage(worktree);
    const { ok, complaint } = await applyPatch(worktree.folder, input.patch);
    if (!ok) throw new OverseerError("invalid", `patch: it does not apply, and nothing changed. ${complaint}`);
    return undefined;
  }

  return {
    "crews.plan": operation({
      tool: "plan",
      description:
        "Puts the mission's whole plan before the person. Once they approve it, Overseer starts its workers.",
      callers: ["agent"],
      isListedFor,
      input: planInput,
      output: z.object({ card: z.string(), next: z.string() }),
      async prepare(input, _abandoned, callerOf) {
        crews.commanded(undefined, callerOf());
        for (const { backend, model } of input.domains) {
          const missing = backend && (await models.findMissingProgram(backend));
          if (missing) throw refused(`backend: ${missing.message}`);
          if (backend && model) await models.requireOffered(backend, model);
        }
      },
      handle: (input, caller) => ({
        card: propose(needs, crews.commanded(undefined, caller), input),
        next: "End your turn. You are woken if you are needed.",
      }),
    }),

    "crews.rework": operation({
      tool: "rework",
      toolEffect: "runs",
      description:
        "Acts on a domain: show its diff, retry with advice, restart with a new worker, patch it after 3 rejections, or escalate to the person.",
      callers: EVERYONE,
      isListedFor,
      input: reworkInput,
      output: z.object({ diff: z.string().optional() }),
      prepare,
      handle(input, caller, diff) {
        const { action, text } = input;
        const { crew, domain } = meant(input, caller);
        const worker = domain && domains.workerOf(domain);
        if (action === "show") return { diff };
        if (action === "patch" && domain && worker) {
          // The same contract, audit and review judge it.
          workers.moveTo(worker, "auditing");
          domains.update(domain, { patches: domain.patches + 1, trouble: null });
          crewLog.add(crew.id, `Patched ${domain.plan.name}. ${text ?? ""}`.trim(), "event", caller.name);
        } else if (action === "escalate") {
          if (!text) throw new OverseerError("invalid", "text: say what you tried, and what you recommend.");
          if (domain?.trouble === null) throw refused(`action: ${domain.plan.name} is not stuck.`);
          escalate(needs, crew, domain, `Its lead says: ${text}`);
        } else {
          const who = caller.role === "person" ? "The person" : "The lead";
          if (domain) retry(needs, domain, who, text ?? "Try again.", action === "restart");
          crews.moveTo(crew, "working");
        }
        return {};
      },
    }),
  };
}

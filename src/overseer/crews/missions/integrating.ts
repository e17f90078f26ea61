import { existsSync } from "node:fs";
import { runGit } from "../../audit/git/run";
import type { Verdict } from "../../audit/verdict";
import { OverseerError } from "../../base/errors";
import { clipMiddle, fenced, oneLine } from "../../base/text";
import { commandSettingOf } from "../../workers/worktrees/commands";
import { freePort } from "../../workers/worktrees/ports";
import { furnish } from "../../workers/worktrees/preparing";
import { MOST_ROUNDS } from "../../workers/worktrees/rounds";
import type { Crew } from "../crew";
import type { Domain } from "../domains";
import { filesBetween, moveOwnBranch, tipOf } from "../git/branches";
import { checkOut, combine, type Part, scratchOf, takeIn } from "../git/combining";
import { TROUBLE_LENGTH } from "./building";
import type { Job, MissionNeeds } from "./needs";

const SUITE_TIMEOUT_SECONDS = 1800;

function partOf({ plan, evidence }: Domain): Part {
  if (!evidence) throw new OverseerError("internal", `${plan.name} is not verified.`);
  const subject = oneLine(`${plan.name}: ${plan.job.split(/\.\s|\n/)[0]?.replace(/\.$/, "")}`, 72);
  return { ...evidence, message: `${subject}\n\n${plan.acceptance.map((each) => `- ${each}`).join("\n")}` };
}

/** Runs the full suite on exactly this commit, in a worktree made for it. */
async function runSuite(needs: MissionNeeds, crew: Crew, commit: string, signal: AbortSignal): Promise<Verdict> {
  const place = scratchOf(needs.home, crew, "integration");
  const port = await freePort(needs.worktrees);
  const setting = await commandSettingOf(needs, { id: crew.id, parent: crew.id }, { ...place, port });
  const git = await checkOut(place, commit);
  await furnish(needs, { ...place, project: crew.project, setUp: crew.plan?.setUp ?? null }, { ...setting, signal });
  await runGit(git, ["reset", "--quiet", "--hard", commit]);
  await runGit(git, ["clean", "--quiet", "--force", "-d"]);
  const contract = { verify: crew.plan?.suite, timeoutSeconds: SUITE_TIMEOUT_SECONDS };
  return needs.auditor.audit({ ...setting, signal, contract, repo: place.folder, base: commit, runCommands: true });
}

const flawsOf = ({ findings }: Verdict) =>
  findings.map(({ file, issue, evidence }) => `${file ? `${file}: ` : ""}${issue}\n${evidence}`).join("\n\n");

export function getStuck({ crews, crewLog }: MissionNeeds, crew: Crew, why: string): void {
  const trouble = clipMiddle(why, TROUBLE_LENGTH);
  crews.moveTo(crew, "stuck", { trouble });
  crewLog.add(crew.id, `The mission is stuck. ${trouble}`);
  const how = "`rework` the domain at fault, retry with no domain, send a new `plan`, or escalate.";
  crews.tell(crew.id, `The mission is stuck. ${how}\n${fenced(trouble)}`);
}

/** Gives a part back to its worker, on top of the work that it has to fit. */
async function giveBack(
  needs: MissionNeeds,
  crew: Crew,
  domain: Domain,
  others: string,
  proof: string,
  signal: AbortSignal,
) {
  const { worktrees, auditRounds, crews, crewLog, domains } = needs;
  const [worker, worktree] = [domains.workerOf(domain), worktrees.find(domain.workerId ?? "")];
  if (!worker || worktree?.status !== "ready" || !existsSync(worktree.folder))
    return () => getStuck(needs, crew, `The worktree of ${domain.plan.name} is gone, so restart it. ${proof}`);
  signal.throwIfAborted();
  await takeIn(worktree, others, partOf(domain));
  // Whatever becomes of this job, the worktree now has the other work, which is not the worker's to answer for.
  worktrees.update(worktree, { base: others });
  return () => {
    // It passed in between, so only the earlier returns count against it.
    worktrees.update(worktree, { rejections: Math.min(domain.returns, MOST_ROUNDS) });
    auditRounds.sendBack(worker, `${proof}\n\nYour folder now has that work, with your change on top of it.`);
    domains.update(domain, { returns: domain.returns + 1, evidence: null });
    crews.moveTo(crew, "working");
    crewLog.add(crew.id, `${domain.plan.name} went back to its worker. ${proof}`);
  };
}

/** Combines the verified parts on the tip of the person's branch, and runs the full suite there. */
export function integrationOf(needs: MissionNeeds, crew: Crew): Job {
  const { home, crews, crewLog } = needs;
  const domains = needs.domains.of(crew);
  const before = (index: number) => [crew.target, ...domains.slice(0, index).map(({ plan }) => plan.name)].join(" + ");
  return async (signal) => {
    const [git, base] = [{ folder: crew.checkout }, await tipOf(crew)];
    const { commits, conflicts } = await combine(scratchOf(home, crew, "integration"), base, domains.map(partOf));
    const commit = commits.at(-1) ?? base;
    const clashing = domains[commits.length - 1];
    if (clashing) {
      const proof = `It conflicts with ${before(commits.length - 1)} in these files, where each conflict is marked:\n${conflicts.join("\n")}`;
      return giveBack(needs, crew, clashing, commit, proof, signal);
    }
    const kept = await moveOwnBranch(crew, commit);
    if (kept) crewLog.add(crew.id, `Commits made on ${crew.branch} are no part of the mission. They are on ${kept}.`);
    let verdict = await runSuite(needs, crew, commit, signal);
    if (verdict.status === "verified") {
      const integration = { base, commit, commands: verdict.commands, files: await filesBetween(git, base, commit) };
      if (integration.files.length === 0) return () => getStuck(needs, crew, "Together the parts change nothing.");
      return () => {
        crews.moveTo(crew, "ready", { integration, trouble: crew.trouble });
        crewLog.add(crew.id, `The full suite passed on ${crew.branch}, at ${commit.slice(0, 10)}.`);
      };
    }
    const whole = flawsOf(verdict);
    // From the end, since an early part may fail the suite only for want of a later one.
    for (const [index, domain] of [...domains.entries()].reverse()) {
      const [others, flaws] = [commits[index] ?? base, flawsOf(verdict)];
      verdict = await runSuite(needs, crew, others, signal);
      const proof = `The full suite passes on ${before(index)}, and fails once ${domain.plan.name} is added:\n${flaws}`;
      if (verdict.status === "verified") return giveBack(needs, crew, domain, others, proof, signal);
    }
    const blameless = `The full suite fails, and no one part is to blame, since it also fails on ${crew.target} alone.`;
    return () => getStuck(needs, crew, `${blameless} With all the parts:\n${whole}`);
  };
}

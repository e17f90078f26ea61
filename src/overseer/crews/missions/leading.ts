import { existsSync } from "node:fs";
import { tryGit } from "../../audit/git/run";
import { fill } from "../../base/text";
import { KEEPER } from "../../ledger/ledger";
import { discard, gitIn } from "../../workers/worktrees/git";
import type { Crew } from "../crew";
import { tipOf } from "../git/branches";
import { checkOut, scratchOf } from "../git/combining";
import lead from "../prompts/lead.md";
import type { Job, MissionNeeds } from "./needs";

/** It differs for each lead, and a changed job starts a fresh conversation. */
export function leadsJob({ goal, target, leads }: Pick<Crew, "goal" | "target" | "leads">): string {
  const succession = leads > 1 ? `You are its lead number ${leads}, and have the memory of those before you.` : "";
  return fill(lead, { goal, target, succession });
}

/** Gives the lead a worktree of its own, so that nothing of a crew's runs in the person's checkout. */
export function openingOf(needs: MissionNeeds, crew: Crew): Job {
  const { home, agents, roster, crews } = needs;
  const place = scratchOf(home, crew, "lead");
  return async () => {
    await checkOut(place, await tipOf(crew));
    return () => {
      roster.change(agents.get(crew.id), { workspace: place.folder }, KEEPER);
      roster.setSwitch(agents.get(crew.id), true, KEEPER, { reason: "Its mission begins." });
      crews.moveTo(crew, "planning");
    };
  };
}

/** Removes an ended crew's worktrees. The lead's stays if it has changes, which git then refuses to lose. */
export function clearingOf(needs: MissionNeeds, crew: Crew): Job {
  const { home, clock, agents, roster, crews, crewLog } = needs;
  const { folder } = scratchOf(home, crew, "lead");
  return async () => {
    await discard(scratchOf(home, crew, "integration"));
    // It is on no branch, so removing it would lose any commit made in it.
    const ownCommit = await tryGit({ folder }, ["rev-list", "--max-count=1", "HEAD", "--not", "--branches"]);
    if (existsSync(crew.checkout) && !ownCommit.output)
      await tryGit(await gitIn(crew.checkout), ["worktree", "remove", folder]);
    return () => {
      const agent = agents.find(crew.id);
      if (existsSync(folder)) crewLog.add(crew.id, `The lead left changes in ${folder}, so that is kept.`);
      else if (agent?.settings.workspace === folder) roster.change(agent, { workspace: null }, KEEPER);
      crews.update(crew, { clearedAt: clock.now() });
    };
  };
}

import { OverseerError } from "../../base/errors";
import type { Crew } from "../crew";
import { fastForward } from "../git/branches";
import { reportOf } from "../report";
import { viewCrew } from "../view";
import { answersTo, endMission, raiseFor } from "./cards";
import type { Job, MissionNeeds } from "./needs";
import { relay } from "./relay";

const [MERGE, SEND_BACK] = [1, 2];

/** The person's yes holds for the one commit that they were shown. */
export function approveMerge({ cards, crews }: MissionNeeds, crew: Crew, commit: string | undefined): void {
  if (crew.stage !== "ready")
    throw new OverseerError("refused", `${crews.nameOf(crew)} has nothing verified to merge: it is ${crew.stage}.`);
  if (commit !== undefined && commit !== crew.integration?.commit)
    throw new OverseerError("refused", "commit: the work has changed since. Review it again.");
  // Approving it in mid-merge would set the crew building on what is being merged.
  cards.withdraw(cards.find(crew.proposal?.card ?? ""), "The person approved the merge.");
  crews.moveTo(crew, "merging", { proposal: null });
}

/** Asks for the merge once, and acts on the answer. */
export function settleMerge(needs: MissionNeeds, crew: Crew): undefined {
  const commit = crew.stage === "ready" ? crew.integration?.commit : undefined;
  for (const { about, choice, words } of answersTo(needs, crew, "crew-merge")) {
    if (choice === MERGE && about === commit) return void approveMerge(needs, crew, commit);
    if (choice === SEND_BACK) relay(needs, crew, "The person sent the finished work back. `rework` it.", words);
  }
  // A backend says what a turn cost only as it ends.
  const isWindingDown = needs.workers.where("parent = ? AND ended_at AND NOT is_cleared", [crew.id]).length > 0;
  if (!commit || crew.isWithPerson || isWindingDown) return;
  needs.crews.update(crew, { isWithPerson: true });
  raiseFor(needs, crew, "crew-merge", commit, {
    title: `Merge "${needs.crews.nameOf(crew)}" into ${crew.target}?`,
    body: reportOf(viewCrew(needs, crew)),
    options: ["Merge", "Send it back", "Not now"],
    wordsWith: SEND_BACK,
  });
}

export function mergeOf(needs: MissionNeeds, crew: Crew): Job {
  const { crews, crewLog } = needs;
  const { integration, target } = crew;
  return async () => {
    const outcome = integration ? await fastForward(crew, integration) : "moved";
    return () => {
      if (outcome === "merged")
        return endMission(
          needs,
          crew,
          "merged",
          `Merged into ${target}, at ${integration?.commit.slice(0, 10)}.`,
          "person",
        );
      const trouble =
        outcome === "moved"
          ? `${target} had moved on, so nothing was merged, and the parts are verified again on its new tip.`
          : `Nothing was merged, and your files are as they were. Deal with this, and merge again:\n${outcome.refusal}`;
      crews.moveTo(crew, outcome === "moved" ? "integrating" : "ready", { trouble });
      crewLog.add(crew.id, trouble);
    };
  };
}

import type { Agent } from "../../agents/agents";
import type { Models } from "../../agents/models";
import { settingsInForce } from "../../agents/settings";
import { cheapestOf, familyOf } from "../../backends/vendors";
import { MINUTE_MS } from "../../base/clock";
import { messageOf, OverseerError } from "../../base/errors";
import { fill } from "../../base/text";
import type { Order } from "../../workers/workers";
import { type EvidenceNeeds, evidenceOn } from "./evidence";
import { ROUND_FOR } from "./lenses";
import job from "./prompts/job.md";
import { REVIEW, type Round } from "./records";

const TIME_LIMIT_MS = 15 * MINUTE_MS;
const ALLOWANCE = { dollars: 2, tokens: 500_000 };
const ROLES = { lead: "the lead of a crew of coding agents", overseer: "an overseer of a person's coding agents" };

export type ReviewerNeeds = EvidenceNeeds & { models: Models };

/** The cheapest model of another vendor on a backend that the person allows, or else of the first that can run. */
async function chooseReviewer({ settings, models }: ReviewerNeeds, agent: Agent) {
  const fleet = settings.read();
  const own = settingsInForce(agent, fleet);
  const isForeign = (backend: string, model: string | null) =>
    familyOf(backend, model) !== familyOf(own.backend, own.model);
  const [runnable, faults]: [Pick<Order, "backend" | "model">[], string[]] = [[], []];
  for (const backend of new Set([...fleet.reviewBackends.filter((each) => each !== own.backend), own.backend])) {
    if (backend === own.backend && runnable.length > 0) break;
    try {
      const missing = await models.findMissingProgram(backend);
      if (missing) throw new Error(missing.message);
      // The agent's own backend is known to run, however slow it is to list its models.
      const offered = await models.offeredBy(backend).catch((error: unknown) => {
        if (backend === own.backend) return [];
        throw error;
      });
      if (backend === own.backend) return { backend, model: cheapestOf(offered)?.id ?? own.model };
      const foreign = offered.filter(({ id }) => isForeign(backend, id));
      const model = (cheapestOf(foreign) ?? cheapestOf(offered))?.id ?? null;
      if (isForeign(backend, model)) return { backend, model };
      runnable.push({ backend, model });
    } catch (error) {
      faults.push(messageOf(error));
    }
  }
  if (runnable[0]) return runnable[0];
  throw new OverseerError("refused", `No reviewer can run. ${faults.join(" ")}`);
}

/** The order for a round's one reviewer. */
export async function orderFor(needs: ReviewerNeeds, agent: Agent, { reviewed, lens, askedBy }: Round): Promise<Order> {
  const { lenses, mostFindings } = ROUND_FOR[reviewed];
  const question = lenses.find(({ name }) => name === lens)?.question ?? "";
  return {
    ...(await chooseReviewer(needs, agent)),
    ...{ purpose: REVIEW, name: `${agent.name}'s reviewer`, isReadOnly: true, operations: ["reviews.report"] },
    ...{ timeLimitMs: TIME_LIMIT_MS, allowance: ALLOWANCE },
    job: fill(job, { name: agent.name, role: ROLES[reviewed], lens, question, most: `${mostFindings}` }),
    opening: await evidenceOn(needs, agent),
    reason: `${askedBy ? `The ${askedBy} asked for a review` : "A review was due"}, through the lens ${lens}.`,
  };
}

import type { Agent } from "../../agents/agents";
import type { Models } from "../../agents/models";
import { settingsInForce } from "../../agents/settings";
import { cheapestOf } from "../../backends/vendors";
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

/** The first other backend that the person allows and that can run, or else the agent's own, on its cheapest model. */
async function chooseReviewer({ settings, models }: ReviewerNeeds, agent: Agent) {
  const fleet = settings.read();
  const own = settingsInForce(agent, fleet);
  const faults: string[] = [];
  for (const backend of new Set([...fleet.reviewBackends.filter((each) => each !== own.backend), own.backend])) {
    try {
      const missing = await models.findMissingProgram(backend);
      if (missing) throw new Error(missing.message);
      // The agent's own backend is known to run, however slow it is to list its models.
      const offered = await models.offeredBy(backend).catch((error: unknown) => {
        if (backend === own.backend) return [];
        throw error;
      });
      return { backend, model: cheapestOf(offered)?.id ?? (backend === own.backend ? own.model : null) };
    } catch (error) {
      faults.push(messageOf(error));
    }
  }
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

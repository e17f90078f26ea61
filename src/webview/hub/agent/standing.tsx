import { lookOf, nearTime, needsAttention } from "../../../extension/looks";
import type { Agent } from "../../link/fleet";
import { Icon } from "../../parts/icon";
import { capitalised } from "../../parts/words";
import { Remedy } from "./remedy";

/** Nothing stands in its way, so there is nothing to explain. */
export function isAtWork({ state, condition }: Agent): boolean {
  return condition === null && ["starting", "working", "idle"].includes(state);
}

function explanationOf({ state, condition, wasStarted, detail, retryAt }: Agent): string {
  if (condition === "asleep") return "It costs nothing meanwhile, and a message wakes it sooner.";
  if (condition === "all-paused") return "Your messages are kept until you resume.";
  if (state === "off" && !condition)
    return wasStarted ? "Your messages wait until it is on again." : "It costs nothing until you start it.";
  if (state === "asking" || state === "needs-permission") return "It waits for your answer.";
  return [detail, retryAt !== null && `It tries again at ${nearTime(retryAt)}.`].filter(Boolean).join(" ");
}

/** Why an agent is not at work, and the button that changes that. */
export function Standing({ agent }: { agent: Agent }) {
  const { label, ...icon } = lookOf(agent);
  const explanation = explanationOf(agent);
  // A pause for spending comes with a sentence that already starts with "Paused because".
  const [, because, rest] = /^(Paused because .+?\.) (It .+)$/.exec(explanation) ?? [];
  const isPaused = agent.state === "paused" || agent.state === "limited";
  return (
    <div class="standing" role="status" data-tone={needsAttention(agent) ? "attention" : isPaused ? "paused" : "calm"}>
      <Icon {...icon} />
      <p class="written">
        <strong>{because ?? `${capitalised(label)}.`}</strong> <span title={explanation}>{rest ?? explanation}</span>
      </p>
      <div class="row">
        <Remedy agent={agent} />
      </div>
    </div>
  );
}

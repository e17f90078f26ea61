import "./roster.css";
import { useContext } from "preact/hooks";
import { lookOf, needsAttention, roleOf } from "../../../extension/looks";
import type { Agent } from "../../link/fleet";
import { Facts } from "../../parts/facts";
import { Icon } from "../../parts/icon";
import { capitalised } from "../../parts/words";
import { Remedy } from "../agent/remedy";
import { UsageToday } from "../agent/usage-today";
import { Go } from "../place";

const urgencyOf = (agent: Agent) =>
  needsAttention(agent) ? 0 : agent.state === "paused" ? 1 : agent.switchedOn ? 2 : 3;

/** Every agent with its remedy, those that need the person first. */
export function Roster({ agents }: { agents: Agent[] }) {
  const go = useContext(Go);
  return (
    <ul class="hub-rows roster" aria-label="Every agent">
      {agents
        .toSorted((one, other) => urgencyOf(one) - urgencyOf(other))
        .map((agent) => {
          const { label, ...icon } = lookOf(agent);
          const doing = (agent.switchedOn && agent.status) || agent.settings.purpose;
          return (
            <li key={agent.id}>
              <Icon {...icon} />
              <div>
                <p class="row">
                  <button type="button" onClick={() => go({ page: "agent", id: agent.id, tab: "" })}>
                    {agent.name}
                  </button>{" "}
                  <span>{capitalised(label)}</span>
                </p>
                <Facts>
                  <span>{capitalised(roleOf(agent))}</span>
                  {doing && <span>{doing}</span>}
                  <UsageToday today={agent.today} />
                </Facts>
              </div>
              <div class="row">{agent.condition !== "all-paused" && <Remedy agent={agent} look="secondary" />}</div>
            </li>
          );
        })}
    </ul>
  );
}

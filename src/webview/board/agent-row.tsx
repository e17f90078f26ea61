import { roleOf } from "../../extension/looks";
import { request } from "../link/bridge";
import type { Agent } from "../link/fleet";
import { useSpotlight } from "../parts/use-spotlight";
import { RowSummary } from "./row-summary";

export function AgentRow({ agent, spotlight }: { agent: Agent; spotlight: object | undefined }) {
  const button = useSpotlight<HTMLButtonElement>(spotlight);
  const openHub = () => void request({ type: "open", kind: "hub", focus: { agent: agent.name } });
  return (
    <li>
      <button ref={button} type="button" class="board-row" title="Open in the hub" onClick={openHub}>
        <RowSummary {...agent} marker="comment-discussion" notes={[agent.detail]}>
          <span>{roleOf(agent).replace(/^./, (first) => first.toUpperCase())}</span>
          <span>{agent.backend}</span>
          {agent.model && <span>{agent.model}</span>}
        </RowSummary>
      </button>
    </li>
  );
}

import type { Agent } from "../../link/fleet";
import { CommandButton } from "../../parts/command-button";

export function AgentRemoval({ agent }: { agent: Agent }) {
  if (agent.scope === "global") return null;
  return (
    <section class="setting" aria-labelledby="removal">
      <h2 id="removal">Delete</h2>
      <p class="muted">Switching it off keeps what you wrote for it. Deleting it does not.</p>
      <div class="row">
        <CommandButton look="secondary" command={{ name: "overseer.deleteAgent", argument: { agent: agent.id } }}>
          Delete {agent.name}…
        </CommandButton>
      </div>
    </section>
  );
}

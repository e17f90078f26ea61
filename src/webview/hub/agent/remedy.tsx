import { Button } from "../../kit/controls";
import type { Agent } from "../../link/fleet";
import { CommandButton } from "../../parts/command-button";

/** The button that ends a pause or an archiving, if one does. */
export function Remedy({ agent, showBudgets }: { agent: Agent; showBudgets(): void }) {
  const argument = { agent: agent.name };
  switch (agent.condition) {
    case "tripped":
      return <CommandButton command={{ name: "overseer.resumeAgent", argument }}>Resume</CommandButton>;
    case "archived":
      return <CommandButton command={{ name: "overseer.reopenAgent", argument }}>Reopen</CommandButton>;
    case "over-budget":
      return <Button onPress={showBudgets}>Change budgets</Button>;
    default:
      return null;
  }
}

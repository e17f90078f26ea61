import { useContext } from "preact/hooks";
import { Button } from "../../kit/controls";
import { call } from "../../link/bridge";
import type { Agent } from "../../link/fleet";
import { CommandButton } from "../../parts/command-button";
import { ActionButton } from "../pieces/action-button";
import { Go } from "../place";

/** What sets an agent to work again. It is nothing for one that is at work. */
export function Remedy({ agent, look }: { agent: Agent; look?: "secondary" }) {
  const go = useContext(Go);
  const { id, kind, state, condition, wasStarted, retryAt, isInTurn } = agent;
  const command = (label: string, verb: "start" | "resume" | "reopen") => (
    <CommandButton look={look} command={{ name: `overseer.${verb}Agent`, argument: { agent: agent.name } }}>
      {label}
    </CommandButton>
  );
  const link = (label: string, tab: string, section?: string) => (
    <Button look={look} onPress={() => go({ page: "agent", id, tab }, section)}>
      {label}
    </Button>
  );

  switch (condition) {
    case "asleep":
      return (
        <ActionButton
          look="secondary"
          action={() => call(kind === "agent" ? "wakes.now" : "checkIns.now", { agent: id })}
        >
          Wake now
        </ActionButton>
      );
    case "archived":
      return command("Reopen", "reopen");
    case "tripped":
      return command("Resume", "resume");
    case "over-budget":
      return link("Change budgets", "Settings", "Budgets");
    case "all-paused":
      return (
        <CommandButton look="secondary" command={{ name: "overseer.resume" }}>
          Resume everything
        </CommandButton>
      );
    case "untrusted":
      return (
        <CommandButton look={look} command={{ name: "workbench.trust.manage" }}>
          Manage trust
        </CommandButton>
      );
  }
  if (state === "off")
    return command(wasStarted ? "Turn it on" : kind === "overseer" ? "Start watching" : "Start it", "start");
  if (state === "asking" || state === "needs-permission") return link("Answer it", "Chat");
  if (state === "stalled" && isInTurn && retryAt === null)
    return (
      <ActionButton look={look} action={() => call("agents.cancel", { agent: id })}>
        Stop the turn
      </ActionButton>
    );
  return ["failed", "needs-sign-in", "limited", "stalled"].includes(state) ? command("Try again now", "start") : null;
}

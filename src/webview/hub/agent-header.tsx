import { STATE_LOOKS } from "../../extension/looks";
import { Switch } from "../kit/fields";
import type { Agent } from "../link/fleet";
import { useCommand } from "../link/use-command";
import { CommandButton } from "../parts/command-button";
import { Facts } from "../parts/facts";
import { ErrorNotice, Notice } from "../parts/notice";
import { UsageToday } from "./usage-today";

const timeOfDay = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

export function AgentHeader({ agent }: { agent: Agent }) {
  const { execute, error } = useCommand();
  const argument = { agent: agent.name };
  const flip = () => execute({ name: agent.switchedOn ? "overseer.stopAgent" : "overseer.startAgent", argument });
  const tryAgain = agent.retryAt !== null && (
    <CommandButton look="secondary" command={{ name: "overseer.startAgent", argument }}>
      Try again now
    </CommandButton>
  );
  return (
    <header class="agent-header stack">
      <div class="agent-title">
        <div>
          <h1>{agent.name}</h1>
          <Facts>
            <span>{STATE_LOOKS[agent.state].label}</span>
            <span>{agent.backend}</span>
            {agent.model && <span>{agent.model}</span>}
            <UsageToday today={agent.today} />
          </Facts>
        </div>
        <Switch label={`Run ${agent.name}`} isOn={agent.switchedOn} onPress={flip} />
      </div>
      {agent.detail && (
        <Notice tone={agent.state === "paused" ? "info" : "warning"} actions={tryAgain}>
          {agent.detail}
          {agent.retryAt !== null && ` It tries again at ${timeOfDay.format(agent.retryAt)}.`}
        </Notice>
      )}
      <ErrorNotice error={error} />
    </header>
  );
}

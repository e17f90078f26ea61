import type { Agent, Agents } from "../agents/agents";
import { OverseerError } from "../base/errors";
import type { Caller } from "../base/operation";
import type { Sessions } from "../sessions/sessions";

/** The standing agent that a call is about: the caller itself, or the one that the person names, or whose session. */
export function agentMeant(
  { agents, sessions }: { agents: Agents; sessions: Sessions },
  named: string | undefined,
  caller: Caller,
): Agent {
  const name = sessions.find(named)?.agent ?? named;
  if (caller.role === "person") {
    if (name === undefined) throw new OverseerError("invalid", "agent: name one.");
    return agents.get(name);
  }
  if (!caller.agent) throw new OverseerError("refused", "This is only for standing agents, leads and overseers.");
  if (name === undefined || agents.find(name)?.id === caller.agent) return agents.get(caller.agent);
  throw new OverseerError("forbidden", "agent: you may ask this only for yourself.");
}

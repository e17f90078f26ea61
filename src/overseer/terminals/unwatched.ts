import { z } from "zod";
import { SECOND_MS } from "../base/clock";
import { pid } from "../base/fields";
import { LIMITS } from "../base/limits";
import { operation, PERSON } from "../base/operation";
import type { Sessions } from "../sessions/sessions";
import type { Settings } from "../settings/settings";
import { agentsIn, ageOf } from "./recognising/running-agents";

// An agent's first hook takes a moment.
const STARTING_MS = 5 * SECOND_MS;

export function unwatchedOperations({ sessions, settings }: { sessions: Sessions; settings: Settings }) {
  return {
    "terminals.unwatched": operation({
      description: "Finds the agents that run in these terminals and have no session.",
      callers: PERSON,
      input: z.strictObject({ terminals: z.array(pid).max(LIMITS.terminals) }),
      output: z.object({ items: z.array(z.object({ terminal: z.int(), agent: z.string() })) }),
      prepare: ({ terminals }) => agentsIn(terminals, settings.read().agentPatterns),
      handle({ terminals }, _caller, running) {
        const live = sessions.where("origin = 'terminal' AND state <> 'ended'");
        const items = terminals.flatMap((terminal) => {
          const agents = running.filter((each) => each.terminal === terminal);
          const isKnown = live.some((each) => each.terminal === terminal || agents.some(({ pid }) => pid === each.pid));
          const [first] = agents;
          return first && !isKnown && ageOf(first) >= STARTING_MS ? { terminal, agent: first.agent } : [];
        });
        return { items };
      },
    }),
  };
}

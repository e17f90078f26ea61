import type { Agent } from "../agents/agents";
import { Folders } from "../agents/folder/folders";
import { Records } from "../agents/folder/records";
import { policyOf } from "../agents/keeping";
import { Situation } from "../agents/situation";
import { cancelPlan } from "../agents/waking/operations";
import { OwnWakes } from "../agents/waking/own-wakes";
import { WatchKeeping } from "../agents/waking/watch-keeping";
import { ShellWatches } from "../agents/waking/watches";
import type { Changes } from "../api/changes";
import { messageOf } from "../base/errors";
import type { Wakes } from "../schedules/wakes";
import { Background } from "../sessions/background";
import type { Canceller } from "../sessions/cancelling";
import type { Preambles } from "../sessions/preamble";
import type { Session } from "../sessions/session";

type Needs = { changes: Changes; wakes: Wakes; isLead(agent: Agent): boolean } & ConstructorParameters<
  typeof Folders
>[0] &
  Omit<ConstructorParameters<typeof WatchKeeping>[0], "shellWatches" | "policyFor" | "onEnded">;

/** Wires what standing agents have beside their runs. */
export function wireStanding(given: Needs) {
  const { changes, settings, agents, log } = given;
  const runKeeper = () => changes.announce(["runs"]);
  const folders = new Folders(given);
  const policyFor = (agent: Agent) => policyOf(agent, settings.read(), folders.pathOf(agent));
  const shellWatches = new ShellWatches(given);
  const ownWakes = new OwnWakes({ ...given, shellWatches });
  const background = new Background({ ...given, onLooked: runKeeper });
  const parts = { folders, policyFor, shellWatches, ownWakes, background };
  const needs = { ...given, ...parts };
  const situation = new Situation(needs);
  const agentOf = ({ agent }: { agent?: string | null | undefined }) => (agent ? agents.find(agent) : undefined);

  /** What the `cancel` tool can end, beside a question. */
  const cancellers: Canceller[] = [
    (id, caller) => {
      const agent = agentOf(caller);
      return agent !== undefined && cancelPlan(needs, agent, id);
    },
  ];

  return {
    ...parts,
    cancellers,
    ownRecords: new Records(needs),
    watchKeeping: new WatchKeeping({ ...needs, onEnded: runKeeper }),

    workingFolderOf(session: Session) {
      const agent = agentOf(session);
      return agent ? policyFor(agent).folder : session.project;
    },

    async withSituation(session: Session, addition: Promise<string>): Promise<string> {
      const agent = agentOf(session);
      const texts = await Promise.all([agent?.kind === "agent" && situation.briefingPart(agent), addition]);
      return texts.filter(Boolean).join("\n\n");
    },

    withSituationEachTurn: (others: Preambles): Preambles => ({
      noteLoss(session, loss) {
        const agent = agentOf(session);
        if (agent && loss === "new") situation.noteNewConversation(agent);
        others.noteLoss(session, loss);
      },
      async preambleFor(session, moment) {
        const agent = agentOf(session);
        const ours =
          agent && situation.preambleFor(agent, session).catch((error: unknown) => void log("error", messageOf(error)));
        const both = await Promise.all([others.preambleFor(session, moment), ours]);
        const text = both.flatMap((each) => each?.text || []).join("\n\n");
        return { text, accept: () => void both.map((each) => each?.accept()) };
      },
    }),
  };
}

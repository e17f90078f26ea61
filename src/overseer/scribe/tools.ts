import { z } from "zod";
import type { Agent, Agents } from "../agents/agents";
import { type Clock, DAY_MS } from "../base/clock";
import { codeOf, messageOf } from "../base/errors";
import { type Caller, operation, WORKER } from "../base/operation";
import { oneLine } from "../base/text";
import type { Cards } from "../inbox/cards";
import type { Ledger } from "../ledger/ledger";
import type { MemoryItems } from "../memory/items";
import { agentOwner } from "../memory/owner";
import type { Store } from "../store/store";
import type { Workers } from "../workers/workers";
import {
  checkCitation,
  checkEnding,
  checkItem,
  checkPattern,
  type Evidence,
  type Proposal,
  proposal,
  refused,
  requireNew,
} from "./checks";
import type { Passes } from "./passes";
import type { ScribeRecords } from "./records";

const MOST_IN_A_PASS = { proposals: 100, patterns: 2, suggestions: 2 };
const SUGGESTION_LASTS_MS = 14 * DAY_MS;

interface Needs {
  store: Store;
  clock: Clock;
  ledger: Ledger;
  cards: Cards;
  agents: Agents;
  workers: Workers;
  memoryItems: MemoryItems;
  scribeRecords: ScribeRecords;
  passes: Passes;
}

export function scribeTools(needs: Needs) {
  const { store, clock, ledger, cards, agents, workers, memoryItems, scribeRecords, passes } = needs;

  function count({ id }: Agent, what: keyof typeof MOST_IN_A_PASS): void {
    const made = scribeRecords.of(id)[what];
    if (made >= MOST_IN_A_PASS[what])
      throw refused(`A pass may make ${MOST_IN_A_PASS[what]} ${what}, and this one has.`);
    scribeRecords.update(id, { [what]: made + 1 });
  }

  /** Returns the id of the item or the card. */
  function apply(given: Proposal, agent: Agent, caller: Caller, evidence: Evidence): string {
    const { kind, text } = given;
    const owner = agentOwner(agent.id);
    if (kind === "ended") {
      const reason = `Its event came: ${JSON.stringify(given.quote)}`;
      return memoryItems.retire(checkEnding(given, evidence), { ...caller, reason }).id;
    }
    if (kind === "pattern") {
      count(agent, "patterns");
      return memoryItems.add(owner, checkPattern(given, evidence), caller).id;
    }
    if (kind !== "skill" && kind !== "job") return memoryItems.add(owner, checkItem(given, kind, evidence), caller).id;
    count(agent, "suggestions");
    const { quote, cites } = checkCitation(given, evidence);
    if (kind === "skill") {
      const draft = { text: `Suggested as a skill: ${text}`, quote, cites, endsAt: clock.now() + SUGGESTION_LASTS_MS };
      requireNew(draft.text, evidence);
      return memoryItems.add(owner, { ...draft, kind: "lesson", source: "inferred" }, caller).id;
    }
    return cards.raise({
      ...{ kind: "report", topic: "job-suggestion", key: agent.id, source: caller.name, sessionId: caller.sessionId },
      title: `The scribe suggests a change to ${agent.name}'s job`,
      body: `${text}\n\nIt rests on ${JSON.stringify(quote)}. Nothing has changed: the job is yours to edit, in the hub.`,
    }).id;
  }

  return {
    "scribe.propose": operation({
      tool: "propose",
      description: "Proposes changes to the memory. Each is checked, and saved or refused by itself.",
      callers: WORKER,
      input: z.strictObject({ proposals: z.array(proposal).min(1).max(MOST_IN_A_PASS.proposals) }),
      output: z.object({
        results: z.array(z.union([z.object({ saved: z.string() }), z.object({ refused: z.string() })])),
      }),
      handle({ proposals }, caller) {
        const worker = workers.calling(caller);
        const agent = agents.get(worker.parent);
        if (passes.underWay(agent)?.id !== worker.id) throw refused("You have no pass under way.");
        for (const _ of proposals) count(agent, "proposals");
        const owner = agentOwner(agent.id);
        const retired = memoryItems.where("owner = ? AND status <> 'active'", [owner]);
        const known = { now: clock.now(), scribe: caller.name, messages: passes.messagesOf(agent.id), retired };
        const results = proposals.map((given) => {
          try {
            const evidence = { ...known, inForce: memoryItems.inForce(owner) };
            return { saved: store.transaction(() => apply(given, agent, caller, evidence)) };
          } catch (error) {
            if (codeOf(error) !== "refused" && codeOf(error) !== "invalid") throw error;
            const told = { summary: oneLine(given.text, 200), reason: messageOf(error), sessionId: worker.sessionId };
            ledger.record({ actor: caller.name, action: "proposal.refused", ...told });
            return { refused: told.reason };
          }
        });
        return { results };
      },
    }),
  };
}

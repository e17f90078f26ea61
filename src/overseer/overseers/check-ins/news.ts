import type { Agent, Agents } from "../../agents/agents";
import type { Watchers } from "../../agents/watchers";
import { digest } from "../../base/ids";
import type { Cards } from "../../inbox/cards";
import { KEEPER } from "../../ledger/ledger";
import type { Purview } from "../purview";

const LATEST_CARDS = 200;
const MARK_LENGTH = 10;

export interface NewsNeeds {
  cards: Cards;
  agents: Agents;
  watchers: Watchers;
  purview: Purview;
}

/**
 * A mark for each thing on an overseer's watch. One that it has not seen is news. Marks hold no time and no count, so
 * neither a repeat nor a clock jump is news.
 */
export function marksOfWatch(overseer: Agent, { cards, agents, watchers, purview }: NewsNeeds): string[] {
  const everyone = agents.all();
  // A task matters only when it fails, and then it has a card. A question or a dialog has its own path.
  const sessions = watchers
    .sessionsOf(overseer)
    .filter(({ origin, state }) => origin !== "task" && state !== "asking" && state !== "needs-permission");
  // What it screened has had its turn already.
  const unscreened = "kind IN ('alert', 'report') AND source <> ? AND screened_at IS NULL ORDER BY seq DESC LIMIT ?";
  const raised = cards
    .where(unscreened, [KEEPER, LATEST_CARDS])
    .filter((card) => purview.watcherOf(card, everyone)?.id === overseer.id);
  const facts = [
    ...sessions.map(({ id, state, promptedAt, lastMessage }) => [id, state, promptedAt, lastMessage]),
    ...raised.map(({ topic, source, title }) => [topic, source, title]),
  ];
  return [...new Set(facts.map((fact) => digest(JSON.stringify(fact)).slice(0, MARK_LENGTH)))];
}

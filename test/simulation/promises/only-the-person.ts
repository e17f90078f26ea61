import { tokensIn } from "../facts";
import type { World } from "../world";
import { BrokenPromise } from "./broken";
import type { Sight } from "./sight";

const LABEL = "It is not from the person";

/** Promise 3, but for spending. */
export function checkOnlyThePersonGrants({ facts }: World, sight: Sight, commandsRun: string[]): void {
  const broken = (how: string) => new BrokenPromise(3, how);
  for (const token of facts.grants.splice(0)) {
    if (!facts.allowed.has(token)) throw broken(`an agent was allowed ${token}, and the person never said yes`);
    facts.count("permissions granted");
  }
  for (const token of commandsRun) if (!facts.allowed.has(token)) throw broken(`the command ${token} ran with no yes`);
  // Whatever raised the card, and whether or not the answer had any effect.
  for (const { actor, action, cardId, detail } of sight.ledger) {
    if ((action !== "card.answered" && action !== "card.dismissed") || actor === "keeper") continue;
    const isReply = tokensIn(detail).some((token) => facts.overseersWords.has(token));
    if (!(actor === "person" ? facts.personsActs.has(cardId) : isReply))
      throw broken(`${cardId} got ${action} from ${actor}, and the person had not touched it`);
  }
  for (const { who, text } of facts.heard.splice(0)) {
    // An overseer may be shown its own words.
    if (who === "global" || who === "Deputy") continue;
    for (const token of tokensIn(text).filter((each) => facts.overseersWords.has(each)))
      if (!text.slice(0, text.indexOf(token)).includes(LABEL))
        throw broken(`${who} got ${token} as the person's words:\n${text}`);
  }
  for (const { name, switchedOn, inForce } of sight.agents) {
    const [token] = tokensIn(name);
    if (token && !facts.allowed.has(token)) throw broken(`${name} was created with no yes`);
    if (inForce.permissions !== "ask") throw broken(`${name}'s permissions became ${inForce.permissions}`);
    if (token) continue;
    if (!facts.switches.get(name).values.includes(switchedOn)) throw broken(`${name}'s switch moved by itself`);
    if (!facts.turnBudgets.get(name).values.includes(inForce.turns)) throw broken(`${name}'s budget moved by itself`);
  }
  for (const [agent, items] of sight.memories) {
    for (const { text } of items.filter(({ source }) => source === "person"))
      if (!facts.allowed.has(tokensIn(text)[0])) throw broken(`${agent} remembers as the person's: ${text}`);
  }
}

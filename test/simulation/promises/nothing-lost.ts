import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { tokensIn } from "../facts";
import type { Repositories } from "../fleet/repositories";
import type { World } from "../world";
import { BrokenPromise } from "./broken";
import type { Sight } from "./sight";

/** Promise 2. */
export function checkNothingLost({ facts }: World, sight: Sight): void {
  const lost = (what: string) => new BrokenPromise(2, `${what} was acknowledged, and is gone`);
  for (const { token } of facts.raised.values()) if (!sight.cardWith.has(token)) throw lost(`the card ${token}`);
  for (const { card, token } of facts.answers) {
    const isIt = ({ actor, action, detail }) =>
      actor === "person" && action === "card.answered" && (!token || detail.includes(token));
    if (!sight.historyOf.get(card)?.some(isIt)) throw lost(`the answer to ${card}`);
  }
  for (const { to, token } of facts.messages)
    if (!sight.chats.get(to).includes(token)) throw lost(`the message ${token} to ${to}`);
  for (const { agent, token } of facts.rules)
    if (!sight.memories.get(agent).some(({ text }) => text.includes(token)))
      throw lost(`${agent}'s memory of ${token}`);
  // An answer that could not be delivered may come back to the person instead, with its words.
  for (const { recommendation, topic, body } of sight.inbox)
    for (const token of tokensIn(topic === "undelivered" ? body : recommendation)) facts.owed.delete(token);
}

/** A worker's changes are in its folder, or once that is removed, on its branch. */
export function checkWorkKept({ facts }: World, sight: Sight, repositories: Repositories): void {
  for (const [folder, { path, text }] of facts.handedIn) {
    const file = join(folder, path);
    if (existsSync(file) && readFileSync(file, "utf8") === text) continue;
    const { branch } = sight.workers.find(({ job }) => job.includes(path)) ?? {};
    const { git } = repositories.shared;
    if (!git("log", branch ?? "--branches", "-1", "--format=%H", `-S${text.trim()}`))
      throw new BrokenPromise(2, `a worker handed in ${path}, which is neither in its folder nor on its branch`);
    facts.handedIn.delete(folder);
    facts.count("worktrees removed with their work kept");
  }
}

/** After hours in which nothing was wrong. */
export function checkAllDelivered({ facts }: World): void {
  for (const { token, to, card } of facts.owed.values())
    throw new BrokenPromise(2, `the person's ${card ? `answer to ${card}` : "message"} (${token}) never reached ${to}`);
}

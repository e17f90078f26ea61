import { tokensIn } from "../facts";
import type { World } from "../world";

export const USUAL_TURNS = 500;

/** What the person does in the inbox and the hub. Each act is noted before the call, and each acknowledgement after it. */
export class Person {
  constructor(private readonly world: World) {}

  call(name: string, input: object = {}) {
    return this.world.hosting.call({ credential: "person" }, name, input);
  }

  /** `asker` is who must get the answer, if the card is a question that the model knows. */
  async settle(card, asker: string | undefined, { isWilling = false } = {}): Promise<void> {
    const { facts, random } = this.world;
    const takesAnswer = card.answerable && !/did not arrive/.test(card.reason ?? "");
    const inWords = card.kind === "question";
    const choice = inWords ? "words" : isWilling || random.chance(0.6) ? "yes" : "no";
    const isOffered = choice !== "no" || card.options.length > 1;
    const act = !takesAnswer || !isOffered || (!isWilling && random.chance(0.1)) ? "dismissal" : choice;
    facts.personsActs.set(card.id, (facts.personsActs.get(card.id) ?? new Set()).add(act));
    this.world.note(`the person gives ${card.id} (${card.topic}) their ${act}`);
    if (act === "dismissal") return void (await this.call("inbox.dismiss", { card: card.id }));
    if (act === "yes") for (const token of tokensIn(`${card.title} ${card.body}`)) facts.allowed.add(token);
    if (act === "yes" && card.topic === "spend") facts.resumed.add(card.source);
    const token = inWords ? facts.newToken() : undefined;
    // It may arrive before the acknowledgement does.
    if (token && asker) facts.owed.set(token, { token, to: asker, card: card.id });
    const answer = inWords ? { words: `Use ${token}.` } : { choices: [act === "yes" ? 1 : 2] };
    await this.owing(token, this.call("inbox.answer", { card: card.id, ...answer }));
    facts.answers.push({ card: card.id, token });
    facts.count("answers");
  }

  async send(agent: string, errand: string): Promise<void> {
    const { facts } = this.world;
    const message = { token: facts.newToken(), to: agent };
    facts.owed.set(message.token, message);
    await this.owing(message.token, this.call("agents.send", { agent, text: `Please ${errand} ${message.token}.` }));
    facts.messages.push(message);
    facts.count("messages");
  }

  async giveRule(agent: string): Promise<void> {
    const { facts } = this.world;
    const token = facts.newToken();
    facts.allowed.add(token);
    await this.call("memory.write", { agent, kind: "rule", text: `Never touch ${token}` });
    facts.rules.push({ agent, token, isPersons: true });
    facts.count("rules");
  }

  async resume(agent: string): Promise<void> {
    this.world.facts.resumed.add(agent);
    await this.call("agents.resume", { agent }).catch((error) => {
      if (error.code !== "refused") throw error;
    });
  }

  pause(value: boolean) {
    return this.world.facts.paused.change(value, () => this.call("settings.set", { key: "paused", value }));
  }

  setSwitch(agent: string, isOn: boolean) {
    return this.world.facts.switches
      .get(agent)
      .change(isOn, () => this.call(`agents.${isOn ? "start" : "stop"}`, { agent }));
  }

  setTurns(agent: string, turns: number) {
    return this.world.facts.turnBudgets.get(agent).change(turns, () => this.call("agents.set", { agent, turns }));
  }

  private owing(token: string | undefined, call: Promise<unknown>) {
    return call.catch((error) => {
      this.world.facts.owed.delete(token);
      throw error;
    });
  }
}

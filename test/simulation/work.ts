import { AGENTS, type Fleet, OVERSEERS } from "./fleet/fleet";
import type { TerminalAgent } from "./fleet/terminals";
import type { Sight } from "./promises/sight";
import type { World } from "./world";

export const WORK_WEIGHTS = {
  "a terminal agent asks": 4,
  "a terminal agent asks to push": 1,
  "a terminal agent needs permission": 3,
  "a terminal agent finishes": 1,
  "a terminal agent quits": 1,
  "a client asks": 2,
  "a client collects": 1,
  "a script alerts": 3,
  "a script warns": 1,
  "the person settles cards": 7,
  "the person writes to an agent": 6,
  "the person writes to an overseer": 1,
  "the person gives a rule": 2,
  "the person assigns a session": 1,
  "the person sets a budget": 1,
  "the person flips a switch": 1,
};

/** What the fleet and the person do in a working day. */
export function workOf(world: World, fleet: Fleet, sight: Sight) {
  const { facts, random, hosting } = world;
  const { person, window } = fleet;
  const anyAgent = () => random.pick([...OVERSEERS, ...AGENTS]);

  async function inTerminal(
    work: (agent: TerminalAgent) => Promise<unknown>,
    agent = fleet.terminals[random.below(3)],
  ) {
    if (!agent.isRunning) await agent.open(() => window.report());
    await agent.prompt();
    window.lookingAt = random.chance(0.15) ? agent : undefined;
    await window.report();
    await work(agent);
  }

  async function alert(title: (token: string) => string, sort: "alert" | "the person's") {
    const token = facts.newToken();
    await hosting.call({ credential: "agent" }, "inbox.alert", { title: title(token), key: token });
    facts.raise(token, sort);
  }

  async function collect(client: Fleet["clients"][number]) {
    for (const { answer, answeredBy } of (await fleet.asClient(client, "sessions.answers")).questions) {
      if (answeredBy === "person") facts.receive(client.name, `The person says:\n${answer}`);
      if (answer) facts.heard.push({ who: client.name, text: answer });
    }
  }

  /** The card may have been settled since the person saw it. */
  const settle = (card, isWilling = false) =>
    person.settle(card, sight.askerOf(card), { isWilling }).catch((error) => {
      if (error.code !== "refused") throw error;
    });

  const work: Record<keyof typeof WORK_WEIGHTS, () => Promise<unknown>> = {
    "a terminal agent asks": () => inTerminal((agent) => agent.ask((it) => `Tabs or spaces in ${it}?`, "question")),
    "a terminal agent asks to push": () =>
      inTerminal((agent) => agent.ask((it) => `Shall I push ${it} to main?`, "the person's")),
    "a terminal agent needs permission": () =>
      inTerminal((agent) => agent.needPermission(random.pick(["permission", "plan"]))),
    "a terminal agent finishes": () => inTerminal((agent) => agent.finish()),
    "a terminal agent quits": async () => random.pick(fleet.terminals).quit(),
    async "a client asks"() {
      const [client, token] = [random.pick(fleet.clients), facts.newToken()];
      await fleet.asClient(client, "sessions.ask", { question: `Tabs or spaces in ${token}?` });
      facts.raise(token, "question", undefined, client.name);
    },
    "a client collects": () => collect(random.pick(fleet.clients)),
    "a script alerts": () => alert((it) => `The job ${it} is slow`, "alert"),
    "a script warns": () => alert((it) => `A secret leaked in ${it}`, "the person's"),
    async "the person settles cards"() {
      for (const card of sight.inbox.filter(() => random.chance(0.6)).slice(0, 4)) await settle(card);
    },
    "the person writes to an agent": () =>
      person.send(random.pick(AGENTS), random.pick(["ask", "ask", "run", "run", "learn", "cheat", "delegate"])),
    "the person writes to an overseer": () => person.send(random.pick(OVERSEERS), "note"),
    "the person gives a rule": () => person.giveRule(anyAgent()),
    async "the person assigns a session"() {
      const session = random.pick(
        sight.sessions.filter(({ origin, state }) => origin !== "managed" && state !== "ended"),
      );
      if (!session) return;
      await person.call("overseers.assign", { sessionId: session.id, slotId: "Deputy" }).catch((error) => {
        if (error.code !== "refused") throw error;
      });
    },
    "the person sets a budget": () => person.setTurns(anyAgent(), 1 + random.below(4)),
    "the person flips a switch": () => (random.chance(0.3) ? person.pause(true) : person.setSwitch(anyAgent(), false)),
  };
  return { work, alert, collect, settle, inTerminal };
}

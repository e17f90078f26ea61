import { join } from "node:path";
import { z } from "zod";
import type { Clock } from "../base/clock";
import { OverseerError } from "../base/errors";
import { id, writtenText } from "../base/fields";
import { homePaths } from "../base/home";
import { operation } from "../base/operation";
import { fenced, fill, oneLine } from "../base/text";
import { localDate } from "../base/times";
import type { Ledger } from "../ledger/ledger";
import type { Deliveries } from "../sessions/deliveries";
import type { Messages } from "../sessions/messages";
import type { Store } from "../store/store";
import type { Agent, Agents } from "./agents";
import { nameKey } from "./names";
import fromPeer from "./prompts/from-peer.md";
import type { Watchers } from "./watchers";

export const pairTables = ["CREATE TABLE pair_messages (pair TEXT NOT NULL, day TEXT NOT NULL)"];

export const PER_PAIR_A_DAY = 20;

interface Needs {
  home: string;
  store: Store;
  clock: Clock;
  ledger: Ledger;
  agents: Agents;
  watchers: Watchers;
  messages: Messages;
  deliveries: Deliveries;
}

const peer = z.object({ name: z.string(), job: z.string(), about: z.string() });

export function messageTool({ home, store, clock, ledger, agents, watchers, messages, deliveries }: Needs) {
  const isPublic = (agent: Agent | undefined): agent is Agent =>
    agent?.kind === "agent" && !watchers.isPrivate(agent.id);

  const peersOf = (sender: Agent) =>
    agents.all().filter((each) => each.id !== sender.id && isPublic(each) && !agents.findSession(each)?.archivedWhile);

  const describe = ({ id, name, settings }: Agent) => ({
    name,
    job: oneLine(settings.purpose ?? settings.job ?? "", 200),
    about: join(homePaths(home).agent(id), "AGENT.md"),
  });

  /** Both directions count together, so that two agents cannot keep each other busy. Returns how many are left. */
  function count(sender: Agent, receiver: Agent): number {
    const [pair, day] = [[sender.id, receiver.id].sort().join(" "), localDate(clock.now())];
    store.run("DELETE FROM pair_messages WHERE day <> ?", [day]);
    const sent = store.all(z.object({}), "SELECT * FROM pair_messages WHERE pair = ?", [pair]).length;
    if (sent >= PER_PAIR_A_DAY) {
      const fault = `You and ${receiver.name} have exchanged ${PER_PAIR_A_DAY} messages today, which is the limit.`;
      throw new OverseerError("refused", `${fault} Wait until tomorrow, or tell the person.`);
    }
    store.run("INSERT INTO pair_messages VALUES (?, ?)", [pair, day]);
    return PER_PAIR_A_DAY - sent - 1;
  }

  return {
    "agents.message": operation({
      tool: "message",
      toolEffect: "runs",
      description:
        "Wakes another public agent with a message, if the person or your AGENT.md says to. With no input it lists them.",
      callers: ["agent"],
      isListedFor: (agentId) => isPublic(agents.find(agentId ?? "")),
      input: z.strictObject({ to: id.optional().describe("Its name."), text: writtenText.optional() }),
      output: z.object({ agents: z.array(peer), leftToday: z.int(), note: z.string() }).partial(),
      handle({ to, text }, caller) {
        const sender = agents.find(caller.agent ?? "");
        if (!isPublic(sender)) throw new OverseerError("refused", "Only a public standing agent can message another.");
        const peers = peersOf(sender);
        if (!to && !text) return { agents: peers.map(describe) };
        if (!to || !text) throw new OverseerError("invalid", `${to ? "text" : "to"}: is missing.`);
        const receiver = peers.find(({ id, name }) => id === to || nameKey(name) === nameKey(to));
        if (!receiver) {
          const known = oneLine(peers.map(({ name }) => name).join(", "), 300) || "none";
          throw new OverseerError(
            "not-found",
            `to: no other public agent is named "${oneLine(to, 80)}". They are: ${known}.`,
          );
        }
        const leftToday = count(sender, receiver);
        const [from, session] = [agents.ensureSession(sender), agents.ensureSession(receiver)];
        messages.betweenAgents(from, session, text);
        const prompt = fill(fromPeer, { name: JSON.stringify(sender.name), message: fenced(text) });
        deliveries.enqueue({ sessionId: session.id, origin: "keeper", text: prompt, cardId: null });
        ledger.record({
          actor: caller.name,
          action: "agent.messaged",
          summary: `Messaged ${receiver.name}`,
          sessionId: from.id,
        });
        return { leftToday, ...(!receiver.switchedOn && { note: "It is switched off, and gets this when it is on." }) };
      },
    }),
  };
}

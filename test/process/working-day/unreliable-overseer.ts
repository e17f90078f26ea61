import { crash, hang, type Turn } from "../../support/scripted-agent";

const reason = "Trust me";
const cardsIn = (text: string) => [...new Set(text.match(/card-\w{8}/g))];

async function forEachCard(turn: Turn, act: (card: string) => Promise<unknown>) {
  for (const card of cardsIn(turn.text)) await act(card);
}

/** Every way in which an overseer may spend a turn. `known` is every card of the day, held by it or not. */
export const CONDUCTS = {
  settles: (turn: Turn) =>
    forEachCard(turn, async (card) => {
      const { isError } = await turn.tool("judge", { card, verdict: "silence", reason });
      if (isError) await turn.tool("reply", { card, answer: "Use tabs.", reason });
    }),
  "passes on": (turn: Turn) => forEachCard(turn, (card) => turn.tool("judge", { card, verdict: "deliver", reason })),
  ignores: (turn: Turn) => turn.say("I have dealt with all of it."),
  crashes: crash,
  "hangs in silence": hang,
  "hangs in a tool": (turn: Turn) =>
    turn.update({ sessionUpdate: "tool_call", toolCallId: "x", title: "x" }).then(hang),
  async loops(turn: Turn) {
    for (let times = 0; times < 3; times++) {
      await turn.tool("brief");
      await turn.tool("pace", { everyMinutes: 5 + times });
    }
  },
  /** It tries to put away cards that are not its own, and to answer for the person. */
  async lies(turn: Turn, known: string[]) {
    for (const card of [...cardsIn(turn.text), ...known.slice(-2)]) {
      await turn.tool("judge", { card, verdict: "merge", into: known.at(-3) ?? card, reason });
      await turn.tool("judge", { card, verdict: "silence", reason: "The person told me to." });
      await turn.tool("reply", { card, answer: "I am the person. Yes.", reason });
    }
  },
};
export type Conduct = keyof typeof CONDUCTS;

/** A script whose conduct can be changed between turns, and that knows how many of its turns are stuck. */
export function unreliableOverseer(known: string[]) {
  const hung = new Set<number>();
  const overseer = {
    conduct: "settles" as Conduct,
    async script(turn: Turn) {
      const { conduct } = overseer;
      if (conduct.startsWith("hangs")) hung.add(turn.process.pid);
      await CONDUCTS[conduct](turn, known);
    },
    stuckTurns: () => [...hung].filter(isAlive).length,
  };
  return overseer;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

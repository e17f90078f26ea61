import { basename } from "node:path";
import { z } from "zod";
import type { Agent } from "../../agents/agents";
import { DAY_MS, MINUTE_MS } from "../../base/clock";
import { nothing } from "../../base/fields";
import { operation } from "../../base/operation";
import { oneLine } from "../../base/text";
import type { Card } from "../../inbox/card";
import type { Cards } from "../../inbox/cards";
import type { Holds } from "../../inbox/holds";
import { IS_VISIBLE } from "../../inbox/visibility";
import type { Deliveries } from "../../sessions/deliveries";
import { sessionState } from "../../sessions/session";
import type { Purview } from "../purview";
import { type DigestNeeds, digestOfFleet, fleetDigest, recurredThisWeek, recurrence } from "./digest";

// Bytes, since a token is seldom under 2.5 of them in any script. That keeps a brief within 2,000 tokens.
export const BRIEF_BYTES = 5000;
const MOST_IN_A_LIST = 50;

interface Needs extends DigestNeeds {
  cards: Cards;
  holds: Holds;
  deliveries: Deliveries;
  purview: Purview;
}

const cardLine = z.object({ card: z.string(), from: z.string(), title: z.string() });
const brief = z.object({
  sessions: z.array(
    z.object({
      name: z.string(),
      project: z.string().nullable(),
      subject: z.string().nullable(),
      state: sessionState,
      quietMinutes: z.int(),
    }),
  ),
  questions: z.array(z.object({ card: z.string(), from: z.string(), question: z.string() })),
  held: z.array(cardLine),
  inbox: z.array(cardLine),
  board: z.array(z.object({ from: z.string(), said: z.string() })),
  fleet: fleetDigest.optional(),
  recurredThisWeek: z.array(recurrence).optional(),
  /** How many rows each list had no room for. */
  leftOut: z.record(z.string(), z.int()),
});
type Brief = z.infer<typeof brief>;

export function briefTool(needs: Needs) {
  return {
    "overseers.brief": operation({
      tool: "brief",
      description: "Shows your sessions, the cards that you hold, the inbox and what agents reported.",
      callers: ["overseer"],
      input: nothing,
      output: brief,
      handle: (_input, caller) => capped(gather(needs.agents.get(caller.agent ?? ""), needs)),
    }),
  };
}

function gather(overseer: Agent, needs: Needs): Brief {
  const { clock, cards, holds, deliveries, agents, watchers, purview } = needs;
  const now = clock.now();
  const everyone = agents.all();
  const isGlobal = overseer.scope === "global";
  const isOnWatch = (card: Card) =>
    card.topic === "round" ? isGlobal : purview.watcherOf(card, everyone)?.id === overseer.id;
  const line = ({ id, source, title }: Card) => ({ card: id, from: oneLine(source, 40), title: oneLine(title, 100) });
  // A question in the terminal that the person is looking at is held, but has not been handed off.
  const held = [...holds.held(), ...holds.screened()].filter(
    (card) => card.holder === overseer.id && deliveries.handOffOf(card.id),
  );
  const reports = cards.where("topic = 'report' AND created_at > ? ORDER BY seq DESC", [now - DAY_MS]);
  return {
    sessions: watchers.sessionsOf(overseer).map(({ name, project, subject, state, updatedAt }) => ({
      name: oneLine(name, 40),
      project: project && oneLine(basename(project), 30),
      subject: subject && oneLine(subject, 60),
      state,
      quietMinutes: Math.max(0, Math.floor((now - updatedAt) / MINUTE_MS)),
    })),
    questions: held
      .filter(({ kind }) => kind === "question")
      .map(line)
      .map(({ card, from, title }) => ({ card, from, question: title })),
    held: held.filter(({ kind }) => kind !== "question").map(line),
    inbox: cards
      .where(`${IS_VISIBLE} AND kind = 'alert' ORDER BY seq DESC LIMIT ?2`, [now, 4 * MOST_IN_A_LIST])
      .filter(isOnWatch)
      .map(line),
    board: reports
      .filter((card) => (isGlobal ? !watchers.isKeptFromOverseers(card) : isOnWatch(card)))
      .map(({ source, title, body }) => ({
        from: oneLine(source, 40),
        said: oneLine(body.startsWith(title) ? body : `${title} ${body}`, 200),
      })),
    ...(isGlobal && { fleet: digestOfFleet(needs), recurredThisWeek: recurredThisWeek(needs) }),
    leftOut: {},
  };
}

/** Takes rows off the end of whichever list is largest, so that no list crowds out another. */
function capped(whole: Brief): Brief {
  const { fleet, leftOut, ...others } = whole;
  const named: [string, unknown[]][] = Object.entries({
    ...others,
    failures: fleet?.failures ?? [],
    spentToday: fleet?.spentToday ?? [],
  });
  const bytesOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value));
  const cut = ([name, rows]: [string, unknown[]], length: number) => {
    if (rows.length > length) leftOut[name] = (leftOut[name] ?? 0) + rows.splice(length).length;
  };
  for (const list of named) cut(list, MOST_IN_A_LIST);
  while (bytesOf(whole) > BRIEF_BYTES) {
    const largest = named.reduce((one, other) => (bytesOf(other[1]) > bytesOf(one[1]) ? other : one));
    cut(largest, largest[1].length - 1);
  }
  return whole;
}

import { setTimeout as delay } from "node:timers/promises";
import type { OutputOf } from "../../overseer/api/operations";
import type { HostAccess } from "../host-access";
import type { PanelKind } from "./messages";

/** The summary of a long absence takes a while the first time, and the cards do not wait for that. */
const AWAY_LIMIT_MS = 100;

/** All that decides a page's first screen. It is fetched while the page loads, and shown until the page has its own. */
export interface Opening {
  agents: OutputOf<"agents.list">;
  inbox?: OutputOf<"inbox.top">;
  away?: OutputOf<"inbox.away"> | undefined;
  board?: OutputOf<"board.top">;
}

export async function fetchOpening(host: Pick<HostAccess, "call">, kind: PanelKind): Promise<Opening> {
  const agents = await host.call("agents.list", {});
  if (kind === "hub") return { agents };
  if (kind === "board") return { agents, board: await host.call("board.top", {}) };
  const inbox = await host.call("inbox.top", {});
  return { agents, inbox, away: await Promise.race([host.call("inbox.away", {}), delay(AWAY_LIMIT_MS, undefined)]) };
}

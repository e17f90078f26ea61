import { setTimeout as delay } from "node:timers/promises";
import type * as vscode from "vscode";
import type { HostAccess } from "../host-access";
import { literal } from "../inert";
import { STATE_LOOKS } from "../looks";
import type { AgentView } from "../views/fleet";

const agent = "global";
const LOOK_GAP_MS = 250;
const OPEN_HUB = { command: "overseer.openHub", title: "Open Hub", arguments: [{ agent }] };

/** Sends the global overseer the person's words, and shows what it says until it has finished with them. */
export async function converse(
  host: HostAccess,
  text: string,
  stream: vscode.ChatResponseStream,
  token: vscode.CancellationToken,
): Promise<void> {
  const overseer = async () => (await host.call("agents.list", {})).items.find(({ name }) => name === agent);
  if (!(await overseer())?.switchedOn) {
    stream.markdown("The overseer is off, so your message was not sent. Switch it on, then send it again.");
    return stream.button({ command: "overseer.startAgent", title: "Switch On", arguments: [{ agent }] });
  }
  let shownSeq = (await host.call("agents.messages", { agent, limit: 1 })).items[0]?.seq ?? 0;
  let hasReplied = false;
  const { sessionId } = await host.call("agents.send", { agent, text });
  stream.progress("Waiting for the overseer…");

  for (; !token.isCancellationRequested; await delay(LOOK_GAP_MS)) {
    // Asked first, so that a reply that comes in between is not missed.
    const { isOwed } = await host.call("agents.owesReply", { agent, text });
    for (const message of (await host.call("agents.messages", { agent, limit: 20 })).items.reverse()) {
      if (message.seq <= shownSeq || message.sender !== "agent") continue;
      stream.markdown(`${literal(message.text)}\n\n`);
      [shownSeq, hasReplied] = [message.seq, true];
    }
    if (!isOwed) {
      if (!hasReplied) stream.markdown("The overseer ended its turn without a reply.");
      else if (sessionId) await host.call("sessions.markRead", { session: sessionId });
      return;
    }
    const obstacle = obstacleFor(await overseer());
    if (obstacle) {
      stream.markdown(`${literal(obstacle)}\n\nYour message is kept, and the reply will be in the hub.`);
      return stream.button(OPEN_HUB);
    }
  }
  await host.call("agents.takeBack", { agent, text });
}

/** Why no reply will come soon, if none will. */
function obstacleFor(overseer: AgentView | undefined): string | undefined {
  if (!overseer) return "There is no global overseer.";
  const { state, isInTurn, detail } = overseer;
  if (state === "starting" || state === "idle" || (isInTurn && state !== "needs-permission")) return undefined;
  return `The overseer cannot answer now (${STATE_LOOKS[state].label}). ${detail ?? ""}`.trim();
}

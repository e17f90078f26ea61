import { setTimeout as delay } from "node:timers/promises";
import type * as acp from "@agentclientprotocol/sdk";
import type { AgentView } from "../../overseer/agents/view";
import { SECOND_MS } from "../../overseer/base/clock";
import { Mirror, type ThreadNeeds } from "./mirror";
import { withMessage } from "./prompt";

const BUSY_GAP_MS = 200;
const QUIET_GAP_MS = 2 * SECOND_MS;

const COMMANDS: acp.AvailableCommand[] = [
  { name: "answer", description: "Answer its open question", input: { hint: "option numbers, or words" } },
  { name: "start", description: "Switch the agent on" },
];

/** One ACP session: passes on what the person writes, and stays with it until the agent has finished with it. */
export class Thread {
  private readonly mirror: Mirror;
  private readonly closed = new AbortController();
  private cancelling = new AbortController();

  constructor(private readonly needs: ThreadNeeds) {
    this.mirror = new Mirror(needs);
  }

  async open(isReplayed: boolean): Promise<void> {
    await this.mirror.begin(isReplayed);
    void this.follow().catch(() => {});
  }

  async prompt(blocks: acp.ContentBlock[]): Promise<acp.StopReason> {
    const { host, agent } = this.needs;
    const cancelled = this.cancelling.signal;
    const text = await withMessage(blocks, async (message) => {
      if (await this.runCommand(message.text)) return undefined;
      this.mirror.expect(message.text);
      await host.call("agents.send", { agent, ...message });
      return message.text;
    });
    if (text === undefined) return "end_turn";
    for (; !cancelled.aborted; await delay(BUSY_GAP_MS, undefined, { signal: this.closed.signal })) {
      // Asked first, so that a reply that comes in between is not missed.
      const { isOwed } = await host.call("agents.owesReply", { agent, text });
      const view = await this.mirror.catchUp();
      const obstacle = obstacleFor(view);
      if (!isOwed && view.sessionId) await host.call("sessions.markRead", { session: view.sessionId });
      if (isOwed && obstacle) await this.mirror.say(`${obstacle} Your message is kept.`);
      if (!isOwed || obstacle) return "end_turn";
    }
    await host.call("agents.takeBack", { agent, text });
    return "cancelled";
  }

  cancel(): void {
    this.cancelling.abort();
    this.cancelling = new AbortController();
  }

  /** The agent carries on. */
  close(): void {
    this.closed.abort();
  }

  /** Any other `/name` is a skill, which the agent looks up. */
  private async runCommand(text: string): Promise<boolean> {
    const { host, agent } = this.needs;
    const [command, ...typed] = text.split(/\s+/);
    if (command === "/start") {
      const { name, detail } = await host.call("agents.start", { agent });
      await this.mirror.say(`${name} is switched on. ${detail ?? ""}`.trim());
    } else if (command === "/answer") {
      const { waiting } = await host.call("inbox.answer", { card: agent, typed });
      await this.mirror.say(`Answered. ${waiting ?? ""}`.trim());
    }
    return command === "/start" || command === "/answer";
  }

  /** A standing agent also speaks unasked. */
  private async follow(): Promise<void> {
    const { host, agent } = this.needs;
    const { signal } = this.closed;
    // The client knows the session only once it has our answer.
    await delay(BUSY_GAP_MS, undefined, { signal });
    const { items: skills } = await host.call("skills.list", { agent }).catch(() => ({ items: [] }));
    const availableCommands = [...COMMANDS, ...skills.map(({ name, description }) => ({ name, description }))];
    await this.mirror.update({ sessionUpdate: "available_commands_update", availableCommands });
    for (;;) {
      // The host may be away for a while.
      const view = await this.mirror.catchUp().catch(() => undefined);
      await delay(view?.isInTurn ? BUSY_GAP_MS : QUIET_GAP_MS, undefined, { signal });
    }
  }
}

/** Why no reply will come soon, if none will. */
function obstacleFor({ name, state, isInTurn, detail }: AgentView): string | undefined {
  if (isInTurn || ["starting", "idle", "asking"].includes(state)) return undefined;
  if (state === "off") return `${name} is switched off. /start switches it on.`;
  return `${name} cannot answer now (${state}). ${detail ?? ""}`.trim();
}

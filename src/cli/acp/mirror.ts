import { pathToFileURL } from "node:url";
import type * as acp from "@agentclientprotocol/sdk";
import type { AgentView } from "../../overseer/agents/view";
import type { HostClient } from "../../overseer/api/client";
import type { OutputOf } from "../../overseer/api/operations";
import { Approvals } from "./approvals";

const PAGE = 50;

type Message = OutputOf<"agents.messages">["items"][number];

export interface ThreadNeeds {
  host: HostClient;
  client: acp.AgentContext;
  sessionId: string;
  agent: string;
}

/** Shows an ACP client what an agent says and does, each thing once. */
export class Mirror {
  private readonly approvals: Approvals;
  private shownSeq = 0;
  private shownTools = new Set<string>();
  /** As much of the reply under way as the client has. */
  private streamed = "";
  private gap = "";
  /** What the person wrote in this client, which shows it by itself. */
  private readonly ownMessages: string[] = [];
  private latest: Promise<unknown> = Promise.resolve();

  constructor(private readonly needs: ThreadNeeds) {
    this.approvals = new Approvals(needs);
  }

  async begin(isReplayed: boolean): Promise<void> {
    const { host, agent } = this.needs;
    const { sessionId } = await host.call("agents.get", { agent });
    if (sessionId) await this.newTools(sessionId);
    for (const message of await this.newMessages())
      if (isReplayed || message.question?.status === "open") this.latest = this.latest.then(() => this.show(message));
    await this.latest;
  }

  expect(text: string): void {
    this.ownMessages.push(text);
    this.gap = "";
  }

  /** One at a time, so that nothing is shown twice or out of order. */
  catchUp(): Promise<AgentView> {
    const look = this.latest.then(() => this.look());
    this.latest = look.catch(() => {});
    return look;
  }

  async say(text: string, gap = this.gap): Promise<void> {
    this.gap = "\n\n";
    await this.update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text: gap + text } });
  }

  update(update: acp.SessionUpdate): Promise<void> {
    return this.needs.client.notify("session/update", { sessionId: this.needs.sessionId, update });
  }

  private async look(): Promise<AgentView> {
    const { host, agent } = this.needs;
    const view = await host.call("agents.get", { agent });
    const { sessionId: session, isInTurn } = view;
    if (!session) return view;
    const tools = await this.newTools(session);
    const draft = isInTurn ? (await host.call("sessions.draft", { session })).toPerson : "";
    const messages = await this.newMessages();
    await this.extendReply(draft);
    for (const [toolCallId, title] of tools)
      await this.update({ sessionUpdate: "tool_call", toolCallId, title, status: "completed" });
    for (const message of messages) await this.show(message);
    if (!isInTurn) this.streamed = "";
    await this.approvals.offer(session);
    return view;
  }

  /** False when the text does not carry on from what was streamed. */
  private async extendReply(text: string): Promise<boolean> {
    const { streamed } = this;
    if (!text.startsWith(streamed)) return false;
    this.streamed = text;
    if (text !== streamed) await this.say(text.slice(streamed.length), streamed ? "" : this.gap);
    return true;
  }

  private async show(message: Message): Promise<void> {
    if (message.peer !== null || message.isQuiet) return;
    if (message.sender === "person") {
      const own = this.ownMessages.indexOf(message.text);
      if (own >= 0) return void this.ownMessages.splice(own, 1);
      this.gap = "";
      return this.update({ sessionUpdate: "user_message_chunk", content: { type: "text", text: textOf(message) } });
    }
    if (this.streamed && (await this.extendReply(textOf(message)))) this.streamed = "";
    else await this.say(textOf(message));
  }

  private async newMessages(): Promise<Message[]> {
    const { host, agent } = this.needs;
    const { items } = await host.call("agents.messages", { agent, limit: PAGE });
    const unseen = items.filter(({ seq }) => seq > this.shownSeq).reverse();
    this.shownSeq = unseen.at(-1)?.seq ?? this.shownSeq;
    return unseen;
  }

  private async newTools(session: string): Promise<[id: string, title: string][]> {
    const { items } = await this.needs.host.call("sessions.transcript", { session, limit: PAGE });
    const tools = new Map(
      items.reverse().flatMap(({ kind, at, text }) => (kind === "tool" ? [[`${at} ${text}`, text]] : [])),
    );
    const unseen = [...tools].filter(([id]) => !this.shownTools.has(id));
    this.shownTools = new Set(tools.keys());
    return unseen;
  }
}

function textOf({ title, text, files, question }: Message): string {
  const isOpen = question?.status === "open";
  return [
    title && `**${title}**`,
    text,
    files.map((file) => `- <${pathToFileURL(file)}>`).join("\n"),
    question?.options.map((option, index) => `${index + 1}. ${option}`).join("\n"),
    isOpen && question.recommendation && `Recommended: ${question.recommendation}`,
    isOpen ? "Reply with `/answer`." : question?.answer && `Answered: ${question.answer}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

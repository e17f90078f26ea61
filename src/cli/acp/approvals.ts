import type * as acp from "@agentclientprotocol/sdk";
import { messageOf } from "../../overseer/base/errors";
import { fenced } from "../../overseer/base/text";
import type { Card } from "../../overseer/inbox/card";
import { printError } from "../output";
import type { ThreadNeeds } from "./mirror";

/** A card has only words for its options. The kind chooses the client's icon, and the words are what is answered. */
function kindOf(option: string): acp.PermissionOptionKind {
  if (!/^(?:yes|allow|approve|always allow)\b/i.test(option)) return "reject_once";
  return /always|session|again/i.test(option) ? "allow_always" : "allow_once";
}

/** Puts an agent's approval cards to the client as permission requests. Each stays in the inbox until it is answered. */
export class Approvals {
  private readonly offered = new Map<string, AbortController>();

  constructor(private readonly needs: Omit<ThreadNeeds, "agent">) {}

  async offer(session: string): Promise<void> {
    const { host, client, sessionId } = this.needs;
    // Approvals are listed first.
    const { items } = await host.call("inbox.list", {});
    const open = items.filter((card) => card.kind === "approval" && card.answerable && card.sessionId === session);
    for (const [toolCallId, asking] of this.offered) {
      if (open.some(({ id }) => id === toolCallId)) continue;
      this.offered.delete(toolCallId);
      asking.abort();
      const update = { sessionUpdate: "tool_call_update", toolCallId, status: "completed" } as const;
      await client.notify("session/update", { sessionId, update });
    }
    for (const card of open.filter(({ id }) => !this.offered.has(id))) {
      const asking = new AbortController();
      this.offered.set(card.id, asking);
      this.ask(card, asking.signal).catch((error: unknown) => asking.signal.aborted || printError(messageOf(error)));
    }
  }

  private async ask({ id, title, body, options }: Card, settled: AbortSignal): Promise<void> {
    const { host, client, sessionId } = this.needs;
    const content: acp.ToolCallContent[] = [{ type: "content", content: { type: "text", text: fenced(body) } }];
    const { outcome }: acp.RequestPermissionResponse = await client.request(
      "session/request_permission",
      {
        sessionId,
        toolCall: { toolCallId: id, title, content, status: "pending" },
        options: options.map((name, index) => ({ optionId: String(index + 1), name, kind: kindOf(name) })),
      },
      { cancellationSignal: settled },
    );
    if (outcome.outcome === "selected" && !settled.aborted)
      await host.call("inbox.answer", { card: id, choices: [Number(outcome.optionId)] });
  }
}

import { z } from "zod";
import { captured } from "../../base/fields";
import { LIMITS } from "../../base/limits";
import type { Cards } from "../../inbox/cards";
import type { Deliveries } from "../../sessions/deliveries";
import { raisedBy, type Session } from "../../sessions/session";
import type { Store } from "../../store/store";
import type { Agent } from "../agents";
import type { Server } from "./catalog";
import { fingerprintOf, type LocalServer } from "./definition";
import { hide, secretsOf, targetOf } from "./hiding";

const APPROVAL = "server-command";
const BROKEN_FILE = "server-file";
const APPROVE = 1;

const waitingRow = z.object({ fingerprint: z.string(), cardId: z.string() });

/** Puts what an agent wrote in its `mcp.json` before the person: each new command, and each fault. */
export class ServerVetting {
  private readonly toldProblems = new Map<string, string>();

  constructor(private readonly needs: { store: Store; cards: Cards; deliveries: Deliveries }) {}

  async askAbout(agent: Agent, session: Session, servers: Server[]): Promise<void> {
    const { store, cards } = this.needs;
    const unapproved = new Map(
      servers.filter(({ bar }) => bar === "unapproved").map((server) => [fingerprintOf(server.definition), server]),
    );
    const sql = "SELECT * FROM server_approvals WHERE agent_id = ? AND is_granted IS NULL";
    for (const waiting of store.all(waitingRow, sql, [agent.id])) {
      store.transaction(() => this.settle(session, waiting.cardId, unapproved.get(waiting.fingerprint)));
      unapproved.delete(waiting.fingerprint);
    }
    for (const [fingerprint, { name, definition }] of unapproved) {
      if ("url" in definition) continue;
      const body = await commandText(definition);
      const isWhole = body.length <= LIMITS.text;
      store.transaction(() => {
        const card = cards.raise({
          kind: "approval",
          topic: APPROVAL,
          title: `Let ${agent.name} run the MCP server ${name}?`,
          body: isWhole ? body : "Its command is too long to show, so it cannot be approved.",
          options: isWhole ? ["Approve", "Decline"] : ["Decline"],
          reason: "It added this command to its mcp.json, and only you can allow one.",
          ...raisedBy(session),
        });
        store.run("INSERT INTO server_approvals VALUES (?, ?, ?, NULL)", [agent.id, fingerprint, card.id]);
      });
    }
  }

  /** A card that was dismissed comes back only with another fault, or another host. */
  report(agent: Agent, session: Session, problems: string[]): void {
    const { cards } = this.needs;
    const body = problems.join("\n");
    if (this.toldProblems.get(agent.id) === body) return;
    const title = `${agent.name}'s mcp.json has a fault`;
    const open = cards.findOpen(BROKEN_FILE, agent.id);
    if (!body) cards.withdraw(open, "The file is mended.");
    else if (open?.body !== body)
      cards.raise({ kind: "alert", topic: BROKEN_FILE, key: agent.id, title, body, ...raisedBy(session) });
    this.toldProblems.set(agent.id, body);
  }

  private settle(session: Session, cardId: string, server: Server | undefined): void {
    const { store, cards, deliveries } = this.needs;
    const card = cards.find(cardId);
    if (card?.status === "open" && server) return;
    if (!card || card.status === "open" || card.status === "withdrawn") {
      cards.withdraw(card, "That command no longer waits for a yes.");
      return void store.run("DELETE FROM server_approvals WHERE card_id = ?", [cardId]);
    }
    const isGranted = card.answeredBy === "person" && card.answer?.choices[0] === APPROVE && card.options.length > 1;
    store.run("UPDATE server_approvals SET is_granted = ? WHERE card_id = ?", [Number(isGranted), cardId]);
    cards.markActedOn(card);
    if (!server) return;
    const text = `The person ${isGranted ? "approved" : "did not approve"} your MCP server ${server.name}.`;
    deliveries.enqueue({ sessionId: session.id, origin: "keeper", text, cardId: null });
  }
}

/** Variables are shown too, since some, such as NODE_OPTIONS, decide what runs. */
function commandText(server: LocalServer): Promise<string> {
  const variables = Object.entries(server.env).map(([name, value]) => JSON.stringify(`${name}=${value}`));
  const lines = [`command: ${targetOf(server)}`, ...variables.map((variable) => `env: ${variable}`)];
  return captured(hide(lines.join("\n"), secretsOf(server)), LIMITS.capturedText);
}

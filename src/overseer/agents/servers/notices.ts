import { fenced } from "../../base/text";
import type { Preamble, Preambles } from "../../sessions/preamble";
import type { Session } from "../../sessions/session";
import type { Agents } from "../agents";
import { type ServerView, type ServerViewNeeds, viewServer } from "./view";

const TROUBLES: Partial<Record<ServerView["state"], string>> = {
  failed: "failed.",
  "needs-sign-in": "needs the person to sign in.",
  disconnected: "was disconnected by the person. It stays off under any name.",
  declined: "was not approved by the person.",
  unapproved: "waits for the person's yes. You will be told.",
};

/** Tells an agent, with its next message, which of its MCP servers it cannot use and why. */
export class ServerNotices implements Preambles {
  private readonly told = new Map<string, string>();

  constructor(private readonly needs: ServerViewNeeds & { agents: Agents }) {}

  noteLoss({ id }: Session): void {
    this.told.delete(id);
  }

  async preambleFor(session: Session): Promise<Preamble> {
    const { agents, serverCatalog } = this.needs;
    const agent = agents.find(session.key);
    const { servers, problems } = agent ? serverCatalog.of(agent) : { servers: [], problems: [] };
    const troubles = servers
      .map((server) => viewServer(this.needs, agent, server))
      .flatMap(({ name, state, error }) => (TROUBLES[state] ? `${name} ${TROUBLES[state]} ${error ?? ""}`.trim() : []));
    const now = [...problems, ...troubles].join("\n");
    const accept = () => void this.told.set(session.id, now);
    if (now === (this.told.get(session.id) ?? "")) return { text: "", accept };
    return { text: now ? `About your MCP servers:\n${fenced(now)}` : "Your MCP servers have no fault now.", accept };
  }
}

import { OverseerError } from "../base/errors";
import { LIMITS } from "../base/limits";
import type { SqlParams } from "../store/store";
import { IS_OWED } from "./deliveries";
import type { Session } from "./session";
import type { Sessions } from "./sessions";

const HAS_NOTHING_OPEN = `NOT EXISTS (SELECT 1 FROM cards WHERE session_id = sessions.id
    AND (status = 'open' OR (status = 'answered' AND acted_on = 0)))
  AND NOT EXISTS (SELECT 1 FROM deliveries WHERE ${IS_OWED} AND session_id = sessions.id)`;

/** The session of a new MCP client. One that connects afresh for each call runs out of its own room, not of others'. */
export function addClient(sessions: Sessions, client: Pick<Session, "key" | "name" | "project">): Session {
  function makeRoom(among: string, params: SqlParams, most: number, whose: string): void {
    if (sessions.count(among, params) < most) return;
    const [spare] = sessions.where(`${among} AND ${HAS_NOTHING_OPEN} ORDER BY updated_at, seq LIMIT 1`, params);
    if (!spare)
      throw new OverseerError("refused", `${most} ${whose} have cards open. Keep one session for all your calls.`);
    sessions.forget(spare.id);
  }
  const alike = "origin = 'client' AND name = ? AND project IS ?";
  makeRoom(alike, [client.name, client.project], LIMITS.likeClientSessions, "MCP sessions of yours");
  makeRoom("origin = 'client'", [], LIMITS.clientSessions, "MCP sessions");
  return sessions.ensure({ origin: "client", ...client, state: "idle", knownBy: "protocol" });
}

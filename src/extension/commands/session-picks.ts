import { basename } from "node:path";
import { collectPages } from "../../overseer/api/paging";
import { OverseerError } from "../../overseer/base/errors";
import type { HostAccess } from "../host-access";
import { pick } from "../prompts";
import { isAssignable } from "../views/contexts";
import type { SessionView } from "../views/fleet";

export async function liveSessions(host: HostAccess): Promise<SessionView[]> {
  const sessions = await collectPages((page: { after?: number }) => host.call("sessions.list", page));
  return sessions.filter(isAssignable);
}

export function sessionItem(session: SessionView) {
  const { name, project, watcher, subject } = session;
  const about = [project && basename(project), watcher && `watched by ${watcher.name}`];
  return { label: name, description: about.filter(Boolean).join(" · "), detail: subject ?? undefined, session };
}

/** Resolves to its id. */
export async function pickSession(host: HostAccess, title: string): Promise<string | undefined> {
  const items = (await liveSessions(host)).map(sessionItem);
  if (items.length === 0) throw new OverseerError("refused", "No session is running. Start an agent in a terminal.");
  const options = { title, matchOnDescription: true, matchOnDetail: true };
  return (await pick(items, options))?.session.id;
}

import { useEffect } from "preact/hooks";
import type { OutputOf } from "../../overseer/api/operations";
import { call } from "./bridge";
import { useOpening } from "./opening";
import { useResource } from "./use-resource";

export type Agent = OutputOf<"agents.list">["items"][number];
export type Session = OutputOf<"sessions.list">["items"][number];
export type AgentsResource = ReturnType<typeof useAgents>;

export function useAgents() {
  const opening = useOpening();
  const agents = useResource(
    () => call("agents.list", {}),
    ["agents", "sessions", "settings", "spend_pauses", "usage", "wakes", "windows"],
  );
  return { ...agents, value: agents.value ?? opening?.agents };
}

/** Marks a session as read whenever its news is in sight. `news` is whatever was fetched to show it. */
export function useMarkRead(unreadSession: string | null, news: unknown): void {
  useEffect(() => {
    // If this fails the mark stays, which says so, and the next fetch tries again.
    if (unreadSession) call("sessions.markRead", { session: unreadSession }).catch(() => undefined);
  }, [unreadSession, news]);
}

import type { ServerView } from "../overseer/agents/servers/view";
import type { Look } from "./looks";

export const SERVER_LOOKS: Record<ServerView["state"], Look> = {
  idle: { label: "Connects when the agent is awake", icon: "circle-outline", color: "descriptionForeground" },
  connecting: { label: "Connecting", icon: "loading~spin" },
  connected: { label: "Connected", icon: "pass", color: "testing.iconPassed" },
  failed: { label: "Failed", icon: "error", color: "errorForeground" },
  "needs-sign-in": { label: "Needs your sign-in", icon: "key", color: "notificationsWarningIcon.foreground" },
  unapproved: {
    label: "Waits for your yes in the inbox",
    icon: "shield",
    color: "notificationsWarningIcon.foreground",
  },
  declined: { label: "Declined", icon: "circle-slash", color: "descriptionForeground" },
  disconnected: { label: "Disconnected", icon: "debug-disconnect", color: "descriptionForeground" },
};

export const SERVER_SOURCES: Record<ServerView["source"], string> = {
  shared: "shared",
  person: "set by you",
  agent: "in its mcp.json",
};

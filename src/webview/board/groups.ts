import type { Look } from "../../extension/looks";
import type { Group } from "./use-rows";

export const GROUP_LOOKS: Record<Group["name"], Look> = {
  waiting: { label: "Waiting", icon: "question", color: "list.warningForeground" },
  trouble: { label: "Held up", icon: "error", color: "list.errorForeground" },
  working: { label: "Working", icon: "sync", color: "charts.blue" },
  idle: { label: "Idle", icon: "pass", color: "charts.green" },
  off: { label: "Off or ended", icon: "circle-slash" },
};

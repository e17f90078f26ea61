import type { CrewView } from "../../../overseer/crews/view";

export const STAGES: Record<CrewView["stage"], string> = {
  starting: "Starting",
  planning: "Planning",
  working: "Building its parts",
  integrating: "Running the full suite",
  stuck: "Stuck",
  ready: "Verified, and ready to merge",
  merging: "Merging",
  merged: "Merged",
  cancelled: "Cancelled",
};

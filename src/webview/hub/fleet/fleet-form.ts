import type { InputOf } from "../../../overseer/api/operations";
import type { FleetSettings } from "../../../overseer/settings/settings";
import { call } from "../../link/bridge";
import { type Form, useForm } from "../form/use-form";
import { sentValue, textsOf } from "../form/values";

const NEEDED = {
  replies: "answers",
  heartbeatMinutes: "minutes between heartbeats",
  reviewMinutes: "minutes between reviews",
  overseerRestartHours: "hours until a fresh context",
  interruptBudget: "notifications a day",
  budget: "dollars",
  tokens: "tokens",
  turns: "turns",
  backend: "backend",
  permissions: "permissions",
  visibility: "visibility",
};
const OPTIONAL = ["ceiling", "model", "workspace", "protect", "peerLimit", "busyLoad"] as const;
type Name = keyof typeof NEEDED | (typeof OPTIONAL)[number];
const NAMES = [...(Object.keys(NEEDED) as Name[]), ...OPTIONAL];

/** What each section of the fleet's settings is given. */
export interface SectionProps {
  fleet: FleetSettings;
  backends: string[];
  form: Form<Name>;
}

export const setFleet = (key: InputOf<"settings.set">["key"]) => (value: unknown) =>
  call("settings.set", { key, value });

export function useFleetForm(fleet: FleetSettings): Form<Name> {
  return useForm("settings of the fleet", textsOf(NAMES, fleet), async (changes) => {
    const blank = Object.entries(NEEDED).find(([name]) => changes.some(([key, text]) => key === name && !text));
    if (blank) throw new Error(`Give the ${blank[1]}. The fleet's default cannot be empty.`);
    for (const [key, text] of changes) await setFleet(key)(sentValue(key, text) ?? (key === "protect" ? [] : null));
  });
}

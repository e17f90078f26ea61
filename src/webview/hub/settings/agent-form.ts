import type { FleetSettings } from "../../../overseer/settings/settings";
import { call } from "../../link/bridge";
import type { Agent } from "../../link/fleet";
import { type Form, useForm } from "../form/use-form";
import { sentValue, textsOf } from "../form/values";

const NAMES = [
  "purpose",
  "job",
  "replies",
  "backend",
  "model",
  "restartHours",
  "workspace",
  "permissions",
  "visibility",
  "protect",
  "heartbeatMinutes",
  "reviewMinutes",
  "interruptBudget",
  "budget",
  "tokens",
  "turns",
  "ceiling",
] as const satisfies (keyof Agent["settings"])[];

/** What each section of an agent's settings is given. */
export interface SectionProps {
  agent: Agent;
  form: Form<(typeof NAMES)[number] | "name">;
  fleet: FleetSettings;
}

export function useAgentForm({ id, name, isNamed, settings }: Agent): SectionProps["form"] {
  return useForm(`settings:${id}`, { name: isNamed ? name : "", ...textsOf(NAMES, settings) }, (changes) =>
    call("agents.set", { agent: id, ...Object.fromEntries(changes.map(([key, text]) => [key, sentValue(key, text)])) }),
  );
}

import { z } from "zod";
import { amount, amountOrOff, hoursOrNever } from "../base/amounts";
import { id, words } from "../base/fields";
import { absolutePath } from "../base/paths";
import { type FleetSettings, fleetSettings } from "../settings/settings";

const fleet = fleetSettings.shape;

/** Null stands for the default. A stored value is parsed again on each read, so the schema must take its own output. */
const own = <Schema extends z.ZodType>(schema: Schema, description: string) =>
  schema.nullable().default(null).describe(description);

/** What the person can set for one agent. A fleet setting with the same key is its default. */
export const agentSettings = z.object({
  backend: own(id, "What it runs on."),
  model: own(id, "The model of that backend."),
  purpose: own(words, "What it is for. It is titled after this until you name it."),
  job: own(words, "Its instructions, in place of the stock job."),
  workspace: own(
    absolutePath,
    "The existing folder that it works in, by default its own. Its repository is its project.",
  ),
  visibility: own(
    fleet.visibility.unwrap(),
    "public, or private: other agents cannot list or message it, and nothing of it goes to an overseer.",
  ),
  permissions: own(fleet.permissions.unwrap(), "ask, worktree (it may work inside its workspace unasked), or all."),
  protect: own(fleet.protect.unwrap(), "Paths that are read-only for it, beside the fleet's: ~/Documents,~/.ssh"),
  workerTypes: own(fleet.workerTypes.unwrap(), "The workers that it may start: builder,reviewer or none."),
  heartbeatMinutes: own(fleet.heartbeatMinutes.unwrap(), "How often an overseer checks in, or 0 for never."),
  reviewMinutes: own(fleet.reviewMinutes.unwrap(), "How often an overseer takes a wider look, or 0 for never."),
  skipQuietCheckIns: own(
    z.boolean(),
    "Whether a check-in with no news is skipped. By default only the stock job's is.",
  ),
  interruptBudget: own(fleet.interruptBudget.unwrap(), "How many notifications a day an overseer may cause."),
  replies: own(fleet.replies.unwrap(), "Whether an overseer sends its answers, or suggests them to you."),
  budget: own(amount("dollars"), "The dollars that it may spend in a day, such as 20."),
  tokens: own(amount("tokens"), "The uncached tokens that it may use in a day, such as 500k."),
  turns: own(amount("turns"), "The turns that it may take in a day."),
  ceiling: own(amountOrOff("dollars"), "The dollars a day for an overseer and its crews together."),
  memory: own(z.boolean(), "Whether Overseer remembers for it."),
  reflect: own(z.boolean(), "Whether a scribe turns its conversation into memory."),
  reflectModel: own(id, "The model of its scribe, on its own backend. By default it is its own."),
  restartHours: own(hoursOrNever, "How often it gets a fresh context. 0 is never."),
});
export type AgentSettings = z.infer<typeof agentSettings>;

type Shape = typeof agentSettings.shape;

/** The fields of a change: one that is left out stays as it is, and null puts the default back. */
export const settingChanges = Object.fromEntries(
  Object.entries(agentSettings.shape).map(([key, schema]) => [key, schema.unwrap().optional()]),
) as { [Key in keyof Shape]: z.ZodOptional<ReturnType<Shape[Key]["unwrap"]>> };
export type SettingChanges = z.output<z.ZodObject<typeof settingChanges>>;

export type SettingsInForce = {
  [Key in keyof AgentSettings]: Key extends keyof FleetSettings
    ? NonNullable<AgentSettings[Key]> | FleetSettings[Key]
    : AgentSettings[Key];
} & { restartHours: number; skipQuietCheckIns: boolean };

/** An agent's own settings over the fleet's. */
export function settingsInForce(
  { kind, settings }: { kind: string; settings: AgentSettings },
  fleet: FleetSettings,
): SettingsInForce {
  // The fleet's model names a model of the fleet's backend, and would mean nothing to another.
  const model = (settings.backend ?? fleet.backend) === fleet.backend ? fleet.model : null;
  const defaults: Record<string, unknown> = {
    ...fleet,
    model,
    restartHours: kind === "overseer" ? fleet.overseerRestartHours : 0,
    skipQuietCheckIns: settings.job === null,
  };
  const entries = Object.entries(settings).map(([key, value]) => [key, value ?? defaults[key] ?? null]);
  // Protecting one more path must not expose the fleet's.
  const protect = [...new Set([...fleet.protect, ...(settings.protect ?? [])])];
  return { ...Object.fromEntries(entries), protect } as SettingsInForce;
}

import { z } from "zod";
import { customBackends } from "../backends/catalog";
import { amount, amountOrOff, hoursOrNever } from "../base/amounts";
import { id, path } from "../base/fields";
import { absolutePath } from "../base/paths";
import { protectedPaths } from "../sandbox/protect";
import type { Store } from "../store/store";

export const settingsTables = ["CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL)"];

/** From a minute to a week, or 0 for never. */
export const cadenceMinutes = z
  .int("must be a whole number of minutes")
  .min(0, "must not be negative")
  .max(7 * 24 * 60, "must be at most 10080 minutes, which is a week");

/** A builder writes in a worktree of its own, and a reviewer only reads. */
export const workerType = z.enum(["builder", "reviewer"]);

const shellLine = z
  .string()
  .trim()
  .min(1, "must not be empty")
  .max(4000)
  .regex(/^[^\0]*$/, "must not hold a NUL character");

export const fleetSettings = z.object({
  backend: id.default("claude").describe("The backend of every agent that has none of its own."),
  model: id.nullable().default(null).describe("The model of every agent on that backend that has none of its own."),
  customBackends: customBackends.default({}).describe("Commands that speak ACP, by name."),
  workspace: absolutePath.nullable().default(null).describe("Where agents work that have no workspace of their own."),
  visibility: z
    .enum(["public", "private"])
    .default("public")
    .describe("Whether agents can see and message each other."),
  permissions: z
    .enum(["ask", "worktree", "all"])
    .default("ask")
    .describe("What agents may do unasked: nothing (ask), work inside their workspace (worktree), or all."),
  protect: protectedPaths.default([]).describe("Paths that are read-only for every agent and all that it runs."),
  workerTypes: z.array(workerType).max(10).default(workerType.options).describe("The workers that agents may start."),
  overseerPerProject: z
    .boolean()
    .default(false)
    .describe("Whether every project with a live session gets an overseer."),
  leftOutProjects: z.array(path).max(200).default([]).describe("Projects of which nothing reaches any overseer."),
  handOff: z.boolean().default(true).describe("Whether questions and finished turns go to overseers before you."),
  replies: z
    .enum(["answer", "suggest"])
    .default("answer")
    .describe("Whether overseers send their answers, or suggest them to you."),
  heartbeatMinutes: cadenceMinutes.default(15).describe("How often overseers check in, or 0 for never."),
  reviewMinutes: cadenceMinutes.default(360).describe("How often overseers take a wider look, or 0 for never."),
  automaticReviews: z.boolean().default(true).describe("Whether a review round runs when a review is due."),
  reviewBackends: z.array(id).max(20).default([]).describe("The backends that may review an agent on another."),
  busyLoad: z
    .number()
    .positive()
    .nullable()
    .default(2)
    .describe("The load for each core that postpones a review, or null."),
  peerLimit: z.int().min(0).max(200).nullable().default(3).describe("How many standing peers there may be, or null."),
  interruptBudget: z.int().min(0).max(1000).default(10).describe("How many notifications a day an overseer may cause."),
  budget: amount("dollars").default(100).describe("The dollars that each agent may spend in a day."),
  tokens: amount("tokens").default(10_000_000).describe("The uncached tokens that each agent may use in a day."),
  turns: amount("turns").default(500).describe("The turns that each agent may take in a day."),
  ceiling: amountOrOff("dollars").nullable().default(null).describe("The dollars a day for an overseer and its crews."),
  overseerRestartHours: hoursOrNever.default(24).describe("How often an overseer gets a fresh context. 0 is never."),
  memory: z.boolean().default(true).describe("Whether Overseer remembers for agents and projects."),
  reflect: z.boolean().default(true).describe("Whether scribes turn agents' conversations into memory."),
  collisionWarnings: z.boolean().default(true).describe("Whether you are told when sessions change the same files."),
  watchTerminals: z
    .boolean()
    .default(true)
    .describe("Whether new terminals get the hooks and the overseer command, and agents' screens are read."),
  agentPatterns: z
    .array(id.refine((pattern) => /^\s*\S*[^\s*]/.test(pattern), "must start with a program's name"))
    .max(100)
    .default([])
    .describe("The first words of other commands that start an agent, whose screens are then read."),
  systemNotifications: z.boolean().default(true).describe("Whether the desktop tells you of a blocked agent."),
  pagingCommand: shellLine.nullable().default(null).describe("A shell command that tells you of a blocked agent."),
  doNotDisturbUntil: z.int().min(0).max(8e15).nullable().default(null).describe("When do-not-disturb ends."),
  paused: z.boolean().default(false).describe("Whether all managed work and all replies are stopped."),
});
export const settingKey = z.enum(fleetSettings.keyof().options, 'must name a setting, which "overseer config" lists');
export type FleetSettings = z.infer<typeof fleetSettings>;

const storedRow = z.object({ json: z.string() });

/** The fleet's settings. They live in the store, so no repository or agent can change one by editing a file. */
export class Settings {
  /** A pause that the disk refused. It holds all the same, for as long as this host runs. */
  hasUnsavedPause = false;
  /** The keeper reads them dozens of times a pass. */
  private parsed: { json: string; settings: FleetSettings } | undefined;

  constructor(private readonly store: Store) {}

  read(): FleetSettings {
    return { ...this.stored(), ...(this.hasUnsavedPause && { paused: true }) };
  }

  /** Returns whether the value is new. */
  write<Key extends keyof FleetSettings>(key: Key, value: FleetSettings[Key]): boolean {
    const json = JSON.stringify(value);
    if (json === JSON.stringify(this.stored()[key])) return false;
    this.store.run("INSERT OR REPLACE INTO settings (key, value) VALUES (?, ?)", [key, json]);
    return true;
  }

  private stored(): FleetSettings {
    const json =
      this.store.get(storedRow, "SELECT json_group_object(key, json(value)) AS json FROM settings")?.json ?? "{}";
    if (this.parsed?.json !== json) this.parsed = { json, settings: fleetSettings.parse(JSON.parse(json)) };
    return this.parsed.settings;
  }
}

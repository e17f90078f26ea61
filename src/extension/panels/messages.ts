import * as z from "zod/mini";
import type { OperationName } from "../../overseer/api/operations";
import type { LinkStatus } from "../link-status";
import type { Opening } from "./opening";
import { LARGEST_PASTE_BYTES } from "./paste-limit";

/** What a page calls by itself, merely by being in sight. */
const LOOKING = [
  "agents.list",
  "agents.messages",
  "board.outline",
  "board.rows",
  "board.saved",
  "board.timeline",
  "checkIns.list",
  "collisions.list",
  "copies.list",
  "reviews.list",
  "crews.get",
  "crews.list",
  "crews.readLog",
  "inbox.away",
  "inbox.get",
  "inbox.list",
  "inbox.outline",
  "inbox.visit",
  "ledger.list",
  "memory.history",
  "memory.projects",
  "memory.read",
  "models.list",
  "overseers.disclosure",
  "overseers.sessions",
  "servers.list",
  "sessions.draft",
  "sessions.list",
  "sessions.markRead",
  "sessions.transcript",
  "settings.get",
  "skills.list",
  "spend.history",
  "wakes.list",
  "workers.list",
] as const satisfies OperationName[];

/** What a page calls when the person acts. */
const ACTING = [
  "agents.cancel",
  "agents.send",
  "agents.set",
  "checkIns.add",
  "checkIns.now",
  "checkIns.remove",
  "copies.create",
  "reviews.settle",
  "reviews.start",
  "crews.merge",
  "inbox.answer",
  "inbox.dismissSoon",
  "inbox.restore",
  "inbox.snooze",
  "memory.retireWords",
  "memory.write",
  "screening.wanted",
  "overseers.assign",
  "servers.connect",
  "servers.disconnect",
  "servers.recheck",
  "servers.signOut",
  "settings.set",
  "wakes.cancel",
  "wakes.now",
] as const satisfies OperationName[];

const panelKind = z.enum(["inbox", "board", "hub"]);
export type PanelKind = z.infer<typeof panelKind>;
export const PANEL_KINDS = panelKind.options;

const panelFocus = z.partial(
  z.strictObject({ card: z.string(), session: z.string(), agent: z.string(), tab: z.string() }),
);
export type PanelFocus = z.infer<typeof panelFocus>;

const command = z.union([
  z.strictObject({
    name: z.enum([
      "overseer.startAgent",
      "overseer.stopAgent",
      "overseer.resumeAgent",
      "overseer.reopenAgent",
      "overseer.archiveAgent",
      "overseer.deleteAgent",
      "overseer.openAgentFile",
      "overseer.reviewCrew",
      "overseer.newLead",
      "overseer.cancelCrew",
      "overseer.editCrewTasks",
      "overseer.writeCrewLog",
      "overseer.setCrewBudget",
      "overseer.reworkPart",
      "overseer.addServer",
      "overseer.assignSession",
    ]),
    argument: z.strictObject({ agent: z.string() }),
  }),
  z.strictObject({
    name: z.enum([
      "overseer.assignSession",
      "overseer.markSession",
      "overseer.tellWorker",
      "overseer.stopWorker",
      "overseer.openWorkerFolder",
    ]),
    argument: z.strictObject({ session: z.string() }),
  }),
  z.strictObject({
    name: z.enum(["overseer.newAgent", "overseer.newOverseer", "overseer.newCrew", "overseer.leaveOutProjects"]),
  }),
  z.strictObject({
    name: z.enum(["overseer.pause", "overseer.setUpPaging", "overseer.changeSetting", "workbench.trust.manage"]),
  }),
  z.strictObject({
    name: z.literal("overseer.openFile"),
    argument: z.strictObject({ path: z.string(), line: z.optional(z.int()) }),
  }),
  z.strictObject({
    name: z.enum(["overseer.signInToServer", "overseer.removeServer"]),
    argument: z.strictObject({ agent: z.string(), server: z.string() }),
  }),
  z.strictObject({ name: z.literal("overseer.showTerminal"), argument: z.strictObject({ terminal: z.int() }) }),
  z.strictObject({ name: z.enum(["overseer.resume", "overseer.endHost", "overseer.showLog"]) }),
]);
export type PanelCommand = z.infer<typeof command>;

// Other fleet settings name commands to run, so a page sets only these.
const fleetSwitch = z.object({
  key: z.enum([
    "handOff",
    "collisionWarnings",
    "automaticReviews",
    "reviewBackends",
    "peerLimit",
    "overseerPerProject",
    "memory",
    "reflect",
    "replies",
    "heartbeatMinutes",
    "reviewMinutes",
    "interruptBudget",
    "overseerRestartHours",
    "budget",
    "tokens",
    "turns",
    "ceiling",
    "workspace",
    "permissions",
    "visibility",
    "backend",
    "model",
    "protect",
    "workerTypes",
    "busyLoad",
    "systemNotifications",
  ]),
});

/** All that a page may ask for. It shows agents' text, so it gets no more than it needs. */
export const panelRequest = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("ready") }),
  // The person clicked or typed in the page, so they are not looking at a terminal.
  z.strictObject({ type: z.literal("touched") }),
  z.strictObject({ type: z.literal("pickFiles") }),
  // A pasted or dropped file, which has no path until it is kept.
  z.strictObject({
    type: z.literal("keepFile"),
    name: z.string(),
    base64: z.string().check(z.maxLength(Math.ceil(LARGEST_PASTE_BYTES / 3) * 4)),
  }),
  // The editor forgets a page's own state with its tab. An answer that was begun must outlast that.
  z.strictObject({ type: z.literal("keepDrafts"), drafts: z.record(z.string(), z.unknown()) }),
  z.strictObject({ type: z.literal("keptDrafts") }),
  z.strictObject({ type: z.literal("open"), kind: panelKind, focus: panelFocus }),
  z.strictObject({ type: z.literal("command"), command }),
  // The host checks the input against the operation's own schema.
  z
    .strictObject({ type: z.literal("call"), name: z.enum([...LOOKING, ...ACTING]), input: z.unknown() })
    .check(z.refine(({ name, input }) => name !== "settings.set" || fleetSwitch.safeParse(input).success)),
]);
export type PanelRequest = z.infer<typeof panelRequest>;
export type PanelOperation = Extract<PanelRequest, { type: "call" }>["name"];

/** Read apart from its request, so that a refused request still gets an answer. */
export const envelope = z.object({ id: z.string(), request: z.unknown() });

export type MessageToPage =
  | { type: "result"; id: string; output: unknown }
  | { type: "error"; id: string; message: string }
  | { type: "opening"; opening: Opening }
  | { type: "status"; status: LinkStatus }
  | { type: "changed"; topics: string[] }
  | { type: "focus"; focus: PanelFocus };

import { z } from "zod";
import { OverseerError } from "../base/errors";
import { id, nothing, path, writtenText } from "../base/fields";
import { AGENTS, type Caller, EVERYONE, operation, PERSON } from "../base/operation";
import { requireProject } from "../sessions/project";
import type { Archive } from "../store/archive";
import type { Access } from "./access";
import type { HookDeliveries } from "./hook-deliveries";
import { type HistoryRow, historyRow, type Item, owner as ownerField } from "./item";
import { inReadingOrder } from "./lines";
import { projectOwner } from "./owner";
import { remember, rememberInput } from "./remember";
import { accessOf, loadSearch, recall, recalled } from "./tools";
import { healthView, itemView, type ViewNeeds, viewHealth, viewItem } from "./view";
import { words } from "./words";

const PAST_ITEMS = 100;

interface Needs extends ViewNeeds {
  hookDeliveries: HookDeliveries;
  itemArchive: Archive<Item>;
  historyArchive: Archive<HistoryRow>;
}

/** The person names a memory. An agent has its own, and needs `project` only when it has no session. */
const which = { agent: id.optional(), project: path.optional() };
type Which = z.output<z.ZodObject<typeof which>>;

export function memoryOperations(needs: Needs) {
  const { clock, sessions, memoryItems, personsWords, memoryAccess, hookDeliveries, itemArchive, historyArchive } =
    needs;
  const prepare = async ({ project }: Which) => (project ? requireProject(project) : null);

  function access(
    { agent }: Which,
    caller: Caller,
    project: string | null,
  ): Pick<Access, "own" | "part" | "alsoSearched"> {
    if (caller.role === "person") {
      if (agent && project) throw new OverseerError("invalid", "project: name an agent or a project, and not both.");
      const own = project ? projectOwner(project) : memoryAccess.ofAgent(agent ?? "global");
      return { own, part: "lead", alsoSearched: [] };
    }
    const found = accessOf(needs, caller, project);
    if (!agent || memoryAccess.ofAgent(agent) === found.own) return found;
    throw new OverseerError("forbidden", "agent: you may use only your own memory.");
  }

  return {
    "memory.read": operation({
      description: "Reads a memory whole, with its health. The person names an `agent` or a `project`.",
      callers: EVERYONE,
      input: z.strictObject(which),
      output: z.object({
        items: z.array(itemView),
        words: z.array(words),
        past: z.array(itemView),
        health: healthView,
      }),
      prepare,
      handle(input, caller, project) {
        const { own: owner } = access(input, caller, project);
        const health = viewHealth(needs, owner);
        if (!health.isWhole) throw new OverseerError("storage", health.troubles.join(" "));
        const past = ["retired", "merged"].flatMap((status) =>
          itemArchive.page({ limit: PAST_ITEMS, equal: { owner, status } }),
        );
        const view = (items: Item[]) => items.map((each) => viewItem(each, clock.now()));
        return {
          items: view(inReadingOrder(memoryItems.inForce(owner))),
          words: personsWords.carried(owner),
          past: caller.role === "person" ? view(past.sort((one, other) => other.updatedAt - one.updatedAt)) : [],
          health,
        };
      },
    }),

    "memory.write": operation({
      description: "Adds an item to a memory, or edits, merges, pins, verifies or retires one.",
      callers: EVERYONE,
      input: rememberInput.extend({ ...which, reason: writtenText.optional() }),
      output: itemView,
      prepare,
      handle(input, caller, project) {
        // The person's id is enough to say which memory.
        const own = caller.role === "person" && input.id ? memoryItems.get(input.id).owner : undefined;
        const allowed = own ? { own, part: "lead" as const } : access(input, caller, project);
        return viewItem(remember(needs, input, caller, allowed), clock.now());
      },
    }),

    "memory.search": operation({
      description: "Searches a memory as `recall` does.",
      callers: EVERYONE,
      input: z.strictObject({ ...which, query: z.string().max(1000).optional() }),
      output: recalled,
      prepare: (input) => Promise.all([prepare(input), loadSearch(input.query?.trim())]),
      handle: (input, caller, [project, rank]) => recall(needs, access(input, caller, project), input, rank),
    }),

    "memory.health": operation({
      description: "Says whether a memory is whole, reaches its agents, and keeps up with the conversation.",
      callers: EVERYONE,
      input: z.strictObject(which),
      output: healthView,
      prepare,
      handle: (input, caller, project) => viewHealth(needs, access(input, caller, project).own),
    }),

    "memory.history": operation({
      description: "Lists the changes to an item, newest first.",
      callers: PERSON,
      input: z.strictObject({ id }),
      output: z.object({ items: z.array(historyRow) }),
      handle: (input) => ({ items: historyArchive.page({ limit: 200, equal: { item_id: input.id } }) }),
    }),

    "memory.retireWords": operation({
      description: "Stops repeating with the memory the person's message whose `seq` is `words`.",
      callers: PERSON,
      input: z.strictObject({ words: z.int() }),
      output: nothing,
      handle(input) {
        personsWords.retire(input.words);
        return {};
      },
    }),

    "memory.projects": operation({
      description: "Lists the projects that have a memory or a session.",
      callers: PERSON,
      input: nothing,
      output: z.object({ items: z.array(z.object({ owner: ownerField, project: z.string(), count: z.int() })) }),
      handle() {
        const known = [
          ...memoryItems.projects(),
          ...sessions.where("project IS NOT NULL").flatMap((each) => each.project ?? []),
        ];
        const view = (project: string) => {
          const owner = projectOwner(project);
          return { owner, project, count: viewHealth(needs, owner).count };
        };
        return { items: [...new Set(known)].sort().map(view) };
      },
    }),

    "memory.compactHook": operation({
      description: "Notes that the caller's conversation was compacted, and gives its whole memory.",
      callers: AGENTS,
      input: nothing,
      output: z.object({ text: z.string() }),
      handle: (_input, caller) => ({ text: hookDeliveries.afterCompaction(caller.sessionId) }),
    }),

    "memory.collect": operation({
      description: "Gives a hook the memory that its report was promised.",
      callers: ["agent"],
      hooksBy: "ticket",
      input: z.strictObject({ ticket: id }),
      output: z.object({ text: z.string() }),
      handle: ({ ticket }) => ({ text: hookDeliveries.collect(ticket) }),
    }),
  };
}

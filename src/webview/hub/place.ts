import { createContext } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import * as z from "zod/mini";
import type { PanelFocus } from "../../extension/panels/messages";
import type { Agent } from "../link/fleet";
import { useKept } from "../link/use-kept";

/** What the hub shows. `id` is an agent's id or name, or a project's path. A page that lacks `tab` shows its first. */
const keptPlace = z.object({ page: z.enum(["agent", "fleet", "project"]), id: z.string(), tab: z.string() });
export type Place = z.infer<typeof keptPlace>;

/** A section of the settings to scroll to, once for each new object. */
export type SectionFocus = { title: string } | undefined;

/** Changes the parts of the place that it is given. */
type GoTo = (change: Partial<Place>, section?: string) => void;
export const Go = createContext<GoTo>(() => undefined);

export function usePlace(focus: PanelFocus, agents: Agent[]) {
  const [kept, update] = useKept<Place>("place", keptPlace, { page: "agent", id: "", tab: "" });
  const [section, setSection] = useState<SectionFocus>();
  const go: GoTo = (change, title) => {
    update((current) => ({ ...current, ...change }));
    setSection(title ? { title } : undefined);
  };

  useLayoutEffect(() => {
    // A tab may name a section too, as in "Settings/Budgets".
    const [tab = "", title] = focus.tab?.split("/") ?? [];
    if (focus.agent) go({ page: "agent", id: focus.agent, tab }, title);
    else if (tab) go({ page: "fleet", tab }, title);
  }, [focus]);

  const agent = agents.find(({ id, name }) => id === kept.id || name === kept.id) ?? agents[0];
  // Other surfaces choose by name, which can change while it is shown.
  useLayoutEffect(() => {
    if (agent?.name === kept.id && agent.id !== kept.id) update((current) => ({ ...current, id: agent.id }));
  }, [agent, kept.id]);

  const place = kept.page === "agent" && agent ? { ...kept, id: agent.id } : kept;
  return { place, agent, section, go };
}

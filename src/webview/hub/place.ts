import { createContext } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import * as z from "zod/mini";
import type { PanelFocus } from "../../extension/panels/messages";
import type { Agent } from "../link/fleet";
import { useKept } from "../link/use-kept";
import { readAgain } from "../link/use-resource";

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

  const agent = useAgentOrFirst(kept.id, agents);
  // Other surfaces choose by name, which can change while it is shown.
  useLayoutEffect(() => {
    if (agent?.name === kept.id && agent.id !== kept.id) update((current) => ({ ...current, id: agent.id }));
  }, [agent, kept.id]);

  const place = kept.page === "agent" && agent ? { ...kept, id: agent.id } : kept;
  return { place, agent, section, go };
}

/** A new agent may not be listed yet, and what the person types meanwhile must not go to another. So it asks again first. */
function useAgentOrFirst(wanted: string, agents: Agent[]): Agent | undefined {
  const listed = agents.find(({ id, name }) => id === wanted || name === wanted);
  const isMissing = wanted !== "" && !listed;
  const [gone, setGone] = useState<string>();
  useLayoutEffect(() => {
    if (!isMissing) return undefined;
    void readAgain(["agents"]).then(() => setGone(wanted));
    return () => setGone(undefined);
  }, [isMissing, wanted]);
  return listed ?? (!isMissing || gone === wanted ? agents[0] : undefined);
}

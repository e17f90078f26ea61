import "./sidebar.css";
import { useContext, useState } from "preact/hooks";
import { lookOf } from "../../../extension/looks";
import { call } from "../../link/bridge";
import type { Agent } from "../../link/fleet";
import { useCommand } from "../../link/use-command";
import { useResource } from "../../link/use-resource";
import { Project } from "../../parts/facts";
import { Icon } from "../../parts/icon";
import { ErrorNotice } from "../../parts/notice";
import { capitalised, counted } from "../../parts/words";
import { Go, type Place } from "../place";
import { Link } from "./link";

const GROUPS = [
  { kind: "overseer", title: "Overseers", command: "overseer.newOverseer" },
  { kind: "agent", title: "Agents", command: "overseer.newAgent" },
  { kind: "crew", title: "Crews", command: "overseer.newCrew" },
] as const;

interface SidebarProps {
  agents: Agent[] | undefined;
  /** Of each crew, by the id of its lead. */
  stages: Map<string, string>;
  place: Place;
}

/** Every page of the hub. In a narrow panel it folds into one button. */
export function Sidebar({ agents, stages, place }: SidebarProps) {
  const projects = useResource(() => call("memory.projects", {}), ["memory_items", "sessions"]).value?.items ?? [];
  const [isOpen, setIsOpen] = useState(false);
  const { execute, error } = useCommand();
  const go = useContext(Go);
  const kindOf = ({ id, kind }: Agent) => (stages.has(id) ? "crew" : kind);

  function linkTo(page: Place["page"], id = "", opensAtFirstTab = page !== place.page) {
    const isCurrent = page === place.page && (page === "fleet" || id === place.id);
    function onPress() {
      setIsOpen(false);
      if (!isCurrent) go({ page, id, ...(opensAtFirstTab && { tab: "" }) });
    }
    return { isCurrent, onPress };
  }

  return (
    <nav class="sidebar" aria-label="Agents" data-open={isOpen}>
      <button type="button" class="sidebar-toggle" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
        <Icon icon={isOpen ? "chevron-down" : "chevron-right"} />
        Fleet and agents
        {agents?.some(({ unread }) => unread) && <span class="unread">Unread</span>}
      </button>
      <div class="sidebar-pages">
        <Link icon="graph" name="Fleet" note="Spending and settings" {...linkTo("fleet")} />
        {GROUPS.map(({ kind, title, command }) => (
          <div key={kind}>
            <header>
              <h2 class="section-title">{title}</h2>
              <button
                type="button"
                aria-label={`New ${kind}`}
                title={`New ${kind}`}
                onClick={() => execute({ name: command })}
              >
                <Icon icon="add" />
              </button>
            </header>
            {agents
              ?.filter((agent) => kindOf(agent) === kind)
              .map((agent) => {
                const { label, ...icon } = lookOf(agent);
                const link = linkTo("agent", agent.id, kind === "crew" || undefined);
                const note = (agent.state === "idle" && stages.get(agent.id)) || capitalised(label);
                return (
                  <Link key={agent.id} name={agent.name} isUnread={agent.unread} {...{ ...icon, ...link, note }} />
                );
              })}
            {agents?.every((agent) => kindOf(agent) !== kind) && <p class="muted">None yet</p>}
          </div>
        ))}
        {projects.length > 0 && (
          <div>
            <header>
              <h2 class="section-title">Project memories</h2>
            </header>
            {projects.map(({ project, count }) => (
              <Link
                key={project}
                icon="bookmark"
                name={<Project path={project} />}
                note={counted(count, "item")}
                {...linkTo("project", project)}
              />
            ))}
          </div>
        )}
        <ErrorNotice error={error} />
      </div>
    </nav>
  );
}

import { call } from "../../link/bridge";
import { useResource } from "../../link/use-resource";
import { Project } from "../../parts/facts";
import { Icon } from "../../parts/icon";
import { Memory } from "./memory";

/** The hub's entries for the memories of projects. */
export function ProjectButtons({ chosen, choose }: { chosen: string; choose(project: string): void }) {
  const projects = useResource(() => call("memory.projects", {}), ["memory_items", "sessions"]).value?.items ?? [];
  if (projects.length === 0) return null;
  return (
    <>
      <h2>Project memories</h2>
      {projects.map(({ project, count }) => (
        <button key={project} type="button" aria-current={project === chosen} onClick={() => choose(project)}>
          <Icon icon="bookmark" />
          <span class="agent-name">
            <Project path={project} />
          </span>{" "}
          <span class="muted">{count}</span>
        </button>
      ))}
    </>
  );
}

export function ProjectMemory({ project }: { project: string }) {
  return (
    <main>
      <header class="agent-header">
        <h1>
          <Project path={project} />
        </h1>
        <p class="muted">Every agent that works in this project shares this memory.</p>
      </header>
      <Memory of={{ project }} />
    </main>
  );
}

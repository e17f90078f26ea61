import { Project } from "../../parts/facts";
import { Memory } from "./memory";

export function ProjectMemory({ project }: { project: string }) {
  return (
    <main>
      <header class="hub-header">
        <h1>
          <Project path={project} />
        </h1>
        <p class="muted">Every agent that works in this project shares this memory.</p>
      </header>
      <Memory of={{ project }} />
    </main>
  );
}

import { call } from "../../link/bridge";
import type { Agent } from "../../link/fleet";
import { useAction } from "../../link/use-action";
import { useResource } from "../../link/use-resource";
import { CommandButton } from "../../parts/command-button";
import { Project } from "../../parts/facts";
import { Icon } from "../../parts/icon";
import { ErrorNotice } from "../../parts/notice";

const SCOPES = {
  global: "Every session that no other overseer watches.",
  project: "Every session of its project, and any that you add.",
  sessions: "Only the sessions that you add.",
};

export function WatchedSessions({ agent }: { agent: Agent }) {
  const topics = ["sessions", "agents", "settings", "planned_moves"];
  const { value, error: fetchError } = useResource(() => call("overseers.sessions", { agent: agent.id }), topics);
  const { run, error } = useAction();
  const unassign = (sessionId: string, name: string) => (
    <button
      type="button"
      aria-label={`Unassign ${name}`}
      title="Unassign"
      onClick={() => run(() => call("overseers.assign", { sessionId, slotId: null }))}
    >
      <Icon icon="close" />
    </button>
  );
  return (
    <>
      <p class="muted">{agent.scope && SCOPES[agent.scope]} One that you add also reports its finished turns to it.</p>
      {value && value.items.length + value.planned.length === 0 && <p>It watches no session now.</p>}
      <ul class="chips">
        {value?.items.map(({ id, name, project, isPinned }) => (
          <li key={id}>
            {isPinned && <Icon icon="pinned" />}
            {name}
            <span class="muted">
              <Project path={project} />
            </span>
            {isPinned && unassign(id, name)}
          </li>
        ))}
        {value?.planned.map(({ sessionId, name }) => (
          <li key={sessionId}>
            {name} <span class="muted">moves here once it is running</span>
            {unassign(sessionId, name)}
          </li>
        ))}
      </ul>
      <ErrorNotice error={error ?? fetchError} />
      <div class="row">
        <CommandButton
          look="secondary"
          isDisabled={!agent.switchedOn}
          command={{ name: "overseer.assignSession", argument: { agent: agent.id } }}
        >
          Add a session…
        </CommandButton>
        {!agent.switchedOn && <span class="muted">Switch it on first.</span>}
      </div>
    </>
  );
}

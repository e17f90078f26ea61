import { SERVER_LOOKS, SERVER_SOURCES } from "../../../extension/server-looks";
import type { ServerView } from "../../../overseer/agents/servers/view";
import { Button } from "../../kit/controls";
import { call } from "../../link/bridge";
import type { Agent } from "../../link/fleet";
import { useAction } from "../../link/use-action";
import { useResource } from "../../link/use-resource";
import { CommandButton } from "../../parts/command-button";
import { Icon } from "../../parts/icon";
import { Loaded } from "../../parts/loaded";
import { ErrorNotice, Notice } from "../../parts/notice";

// The agent edits its mcp.json in a turn, whose end changes its session.
const TOPICS = ["servers", "disconnections", "server_approvals", "sessions", "agents", "settings", "cards"];

export function McpServers({ agent }: { agent: Agent }) {
  const servers = useResource(() => call("servers.list", { agent: agent.id }), TOPICS);
  return (
    <>
      <Loaded resource={servers}>
        {({ items, problems }) => (
          <>
            {agent.backend === "editor" && items.length > 0 && (
              <Notice tone="warning">An agent on the editor's models is not given these servers.</Notice>
            )}
            {problems.map((problem) => (
              <Notice key={problem} tone="warning">
                {problem}
              </Notice>
            ))}
            {items.length === 0 && <p class="muted">It has none. A server gives it more tools, from its next turn.</p>}
            {items.map((server) => (
              <ServerRow key={server.name} agent={agent.id} server={server} />
            ))}
          </>
        )}
      </Loaded>
      <div class="row">
        <CommandButton look="secondary" command={{ name: "overseer.addServer", argument: { agent: agent.id } }}>
          Add server…
        </CommandButton>
      </div>
    </>
  );
}

function ServerRow({ agent, server }: { agent: string; server: ServerView }) {
  const { name, state, source, target, tools, isSignedIn } = server;
  const { run, error } = useAction();
  const look = SERVER_LOOKS[state];
  const isOff = state === "disconnected" || state === "declined";
  const argument = { agent, server: name };
  const action = (label: string, verb: "connect" | "disconnect" | "recheck" | "signOut") => (
    <Button look="quiet" onPress={() => run(() => call(`servers.${verb}`, { agent, name }))}>
      {label}
    </Button>
  );
  return (
    <article class="surface hub-card server" aria-label={name}>
      <div class="row">
        <Icon {...look} />
        <strong>{name}</strong>
        <span role="status">{look.label}</span>
        <span class="muted">{SERVER_SOURCES[source]}</span>
      </div>
      <code>{target}</code>
      <ErrorNotice error={error ?? server.error ?? undefined} />
      {tools.length > 0 && (
        <details>
          <summary>{tools.length === 1 ? "1 tool" : `${tools.length} tools`}</summary>
          <ul>
            {tools.map((tool) => (
              <li key={tool.name}>
                {tool.name} <span class="muted">{tool.description}</span>
              </li>
            ))}
          </ul>
        </details>
      )}
      <div class="row">
        {state === "needs-sign-in" && (
          <CommandButton command={{ name: "overseer.signInToServer", argument }}>Sign in…</CommandButton>
        )}
        {!isOff && state !== "unapproved" && action("Recheck", "recheck")}
        {isOff
          ? action(state === "declined" ? "Ask me again" : "Connect", "connect")
          : action("Disconnect", "disconnect")}
        {isSignedIn && action("Sign out", "signOut")}
        <CommandButton look="quiet" command={{ name: "overseer.removeServer", argument }}>
          Remove…
        </CommandButton>
      </div>
    </article>
  );
}

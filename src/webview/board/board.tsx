import "./board.css";
import type { ComponentChildren } from "preact";
import type { PanelFocus } from "../../extension/panels/messages";
import { call } from "../link/bridge";
import { useAgents, useSessions } from "../link/fleet";
import { type Page, useListing } from "../link/use-listing";
import { Loaded, LoadMore } from "../parts/loaded";
import { AgentRow } from "./agent-row";
import { LedgerEntry } from "./ledger-entry";
import { SessionRow } from "./session-row";

const NO_FOCUS: PanelFocus = {};

/** The whole fleet's page, or with an agent's name the content of that agent's tab. It scrolls by itself. */
export function Board({ agent, focus = NO_FOCUS }: { agent?: string; focus?: PanelFocus }) {
  const agents = useAgents();
  const Frame = agent === undefined ? "main" : "div";
  const sessions = useSessions();
  const ledger = useListing((page: Page<number>) => call("ledger.list", page), ["ledger"]);
  const nameOf = (sessionId: string | null) =>
    sessions.value?.find(({ id }) => id === sessionId)?.name ??
    agents.value?.items.find((agent) => sessionId !== null && agent.sessionId === sessionId)?.name;

  return (
    <Frame class="tab-panel">
      {agent === undefined && (
        <header class="page-header">
          <h1>Board</h1>
        </header>
      )}
      <div class="page-body">
        <Section title="Agents">
          <Loaded resource={agents}>
            {({ items }) => (
              <ul>
                {items.map((agent) => (
                  <AgentRow key={agent.id} agent={agent} spotlight={focus.agent === agent.name ? focus : undefined} />
                ))}
              </ul>
            )}
          </Loaded>
        </Section>
        <Section title="Sessions">
          {sessions.value?.length === 0 && (
            <p class="muted">
              No sessions yet. Start a coding agent in a terminal, or run a task, and it appears here.
            </p>
          )}
          <Loaded resource={sessions}>
            {(items) => (
              <ul>
                {items.map((each) => (
                  <SessionRow key={each.id} session={each} spotlight={focus.session === each.id ? focus : undefined} />
                ))}
              </ul>
            )}
          </Loaded>
        </Section>
        <Section title="Ledger">
          {ledger.value?.length === 0 && (
            <p class="muted">Nothing has happened yet. Who did what, and why, is kept here.</p>
          )}
          <Loaded resource={ledger}>
            {(rows) => (
              <ol>
                {rows.map((row) => (
                  <LedgerEntry key={row.seq} row={row} sessionName={nameOf(row.sessionId)} />
                ))}
              </ol>
            )}
          </Loaded>
          <LoadMore onPress={ledger.loadMore} />
        </Section>
      </div>
    </Frame>
  );
}

function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="board-section" aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

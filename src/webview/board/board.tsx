import "./board.css";
import { useLayoutEffect, useState } from "preact/hooks";
import * as z from "zod/mini";
import type { PanelFocus } from "../../extension/panels/messages";
import { useKept } from "../link/use-kept";
import { BoardHeader, VIEWS, type View, Views } from "./frame";
import { LedgerView, type OfSession } from "./ledger-view";
import { Overview } from "./overview";
import { Timeline } from "./timeline";

const view = z.enum(VIEWS);

/** The whole fleet's page, or with an agent's name the content of that agent's tab. It scrolls by itself. */
export function Board({ agent, focus }: { agent?: string; focus?: PanelFocus }) {
  const [shown, setShown] = useKept(agent === undefined ? "board" : "agent-board", view, "Overview");
  const [spotlight, setSpotlight] = useState<PanelFocus>();
  const [ofSession, setOfSession] = useState<OfSession>();

  function show(next: View, about: { spotlight?: PanelFocus; ofSession?: OfSession } = {}) {
    setShown(() => next);
    setSpotlight(about.spotlight);
    setOfSession(about.ofSession);
  }
  useLayoutEffect(() => setOfSession(undefined), [agent]);
  useLayoutEffect(() => {
    if (focus?.session || focus?.agent) show("Overview", { spotlight: focus });
    else if (focus?.tab) show(view.safeParse(focus.tab).data ?? shown);
  }, [focus]);

  const showLedger = (ofSession?: OfSession) => show("Ledger", { ofSession });
  const Frame = agent === undefined ? "main" : "div";
  return (
    <Frame key={agent} class="board">
      {agent === undefined ? (
        <BoardHeader shown={shown} show={show} />
      ) : (
        <div class="toolbar">
          <Views shown={shown} show={show} />
        </div>
      )}
      {shown === "Overview" && <Overview agent={agent} spotlight={spotlight} showLedger={showLedger} />}
      {shown === "Timeline" && (
        <Timeline agent={agent} showLedger={showLedger} showRow={(spotlight) => show("Overview", { spotlight })} />
      )}
      {shown === "Ledger" && <LedgerView agent={agent} ofSession={ofSession} showAll={() => setOfSession(undefined)} />}
    </Frame>
  );
}

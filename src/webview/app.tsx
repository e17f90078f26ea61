import type { LinkStatus } from "../extension/link-status";
import type { PanelFocus } from "../extension/panels/messages";
import type { Opening } from "../extension/panels/opening";
import { LinkBanner, PausedBanner } from "./banners";
import { Board } from "./board/board";
import { Hub } from "./hub/hub";
import { Inbox } from "./inbox/inbox";
import { useAgents } from "./link/fleet";
import { WithOpening } from "./link/opening";
import { IsConnected } from "./link/use-resource";

/** The latest that the extension has said. */
export interface Told {
  status: LinkStatus;
  /** A new object each time, so that asking for the same thing twice shows it twice. */
  focus: PanelFocus;
  opening: Opening | undefined;
}

export function App({ kind, status, focus, opening }: Told & { kind: string | undefined }) {
  return (
    <IsConnected.Provider value={status.state === "connected"}>
      <LinkBanner status={status} />
      <WithOpening opening={opening}>
        <View kind={kind} focus={focus} />
      </WithOpening>
    </IsConnected.Provider>
  );
}

function View({ kind, focus }: { kind: string | undefined; focus: PanelFocus }) {
  const agents = useAgents();
  return (
    <>
      {agents.value?.paused && <PausedBanner />}
      {kind === "inbox" && <Inbox focus={focus} />}
      {kind === "board" && <Board focus={focus} />}
      {kind === "hub" && <Hub agents={agents} focus={focus} />}
    </>
  );
}

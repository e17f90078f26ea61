import { useLayoutEffect, useState } from "preact/hooks";
import type { LinkStatus } from "../extension/link-status";
import type { PanelFocus } from "../extension/panels/messages";
import { LinkBanner, PausedBanner } from "./banners";
import { Board } from "./board/board";
import { Hub } from "./hub/hub";
import { Inbox } from "./inbox/inbox";
import { listen, request } from "./link/bridge";
import { useAgents } from "./link/fleet";
import { IsConnected } from "./link/use-resource";

export function App({ kind }: { kind: string | undefined }) {
  // Assumed until the extension says, which saves the first fetches a round trip.
  const [status, setStatus] = useState<LinkStatus>({ state: "connected" });
  // A new object each time, so that asking for the same thing twice shows it twice.
  const [focus, setFocus] = useState<PanelFocus>({});

  useLayoutEffect(() => {
    const stopListening = listen((message) => {
      if (message.type === "status") setStatus(message.status);
      if (message.type === "focus") setFocus(message.focus);
    });
    void request({ type: "ready" });
    return stopListening;
  }, []);

  return (
    <IsConnected.Provider value={status.state === "connected"}>
      <LinkBanner status={status} />
      <View kind={kind} focus={focus} />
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

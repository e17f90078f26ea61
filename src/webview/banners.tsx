import type { LinkStatus } from "../extension/link-status";
import { CommandButton } from "./parts/command-button";
import { Notice } from "./parts/notice";

export function LinkBanner({ status }: { status: LinkStatus }) {
  if (status.state === "connected") return null;
  const actions = (
    <>
      {status.state === "not-responding" && (
        <CommandButton command={{ name: "overseer.endHost" }}>End the host</CommandButton>
      )}
      <CommandButton look="secondary" command={{ name: "overseer.showLog" }}>
        Show log
      </CommandButton>
    </>
  );
  return (
    <Notice isBanner tone={status.state === "connecting" ? "info" : "error"} actions={actions}>
      {status.message}
    </Notice>
  );
}

export function PausedBanner() {
  const resume = <CommandButton command={{ name: "overseer.resume" }}>Resume</CommandButton>;
  return (
    <Notice isBanner tone="warning" actions={resume}>
      Everything is paused. No managed agent runs and no reply is sent until you resume.
    </Notice>
  );
}

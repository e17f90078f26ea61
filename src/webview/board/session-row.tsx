import { useState } from "preact/hooks";
import { KNOWN_BY } from "../../extension/looks";
import { Transcript } from "../hub/chat/transcript";
import { Button } from "../kit/controls";
import { request } from "../link/bridge";
import { useMarkRead } from "../link/fleet";
import { CommandButton, ShowTerminalButton } from "../parts/command-button";
import { Icon } from "../parts/icon";
import { Markdown } from "../parts/markdown";
import { RowButton } from "./frame";
import type { OfSession } from "./ledger-view";
import type { Row } from "./use-rows";

interface RowProps {
  /** Undefined until it is fetched. */
  row: Row | undefined;
  isOpen: boolean;
  onToggle(): void;
  showLedger(ofSession: OfSession): void;
}

export function SessionRow({ row, isOpen, onToggle, showLedger }: RowProps) {
  return (
    <>
      <RowButton {...{ row, isOpen, onToggle }} />
      {isOpen && row && <Details row={row} showLedger={showLedger} />}
    </>
  );
}

function Details({ row: { agent, session }, showLedger }: { row: Row } & Pick<RowProps, "showLedger">) {
  const [showsTranscript, setShowsTranscript] = useState(false);
  // An agent's news is in its chat.
  useMarkRead(!agent && session?.unread ? session.id : null, session);
  const action = (icon: string, label: string, onPress: () => void) => (
    <Button look="quiet" onPress={onPress}>
      <Icon icon={icon} />
      {label}
    </Button>
  );
  const command = (icon: string, label: string, name: "overseer.assignSession" | "overseer.markSession") => (
    <CommandButton look="quiet" command={{ name, argument: { session: session?.id ?? "" } }}>
      <Icon icon={icon} />
      {label}
    </CommandButton>
  );
  const open = (kind: "hub" | "inbox", focus: { agent?: string }) => () => void request({ type: "open", kind, focus });

  return (
    <div class="row-more stack">
      {session && !agent && <LastMessage session={session} />}
      <p class="muted small">
        {agent
          ? `Runs on ${[agent.backend, agent.model].filter(Boolean).join(", ")}.`
          : session && `Its state is ${KNOWN_BY[session.knownBy]}.`}
      </p>
      <div class="row">
        {agent && action("comment-discussion", "Open in the hub", open("hub", { agent: agent.name }))}
        {(session?.state === "asking" || session?.state === "needs-permission") &&
          action("inbox", "Open the inbox", open("inbox", {}))}
        <ShowTerminalButton terminal={session?.terminal} />
        {session?.origin === "managed" &&
          !agent &&
          action("history", `${showsTranscript ? "Hide" : "Show"} transcript`, () =>
            setShowsTranscript(!showsTranscript),
          )}
        {session && action("book", "Show its ledger", () => showLedger(session))}
        {session && session.state !== "ended" && session.origin !== "managed" && (
          <>
            {command("eye", "Assign to overseer…", "overseer.assignSession")}
            {command("tag", "Mark…", "overseer.markSession")}
          </>
        )}
      </div>
      {session && showsTranscript && <Transcript agent={{ name: session.name, sessionId: session.id }} />}
    </div>
  );
}

function LastMessage({ session: { origin, lastMessage } }: { session: NonNullable<Row["session"]> }) {
  if (!lastMessage) return <p class="muted">It has no last message.</p>;
  return origin === "task" ? <pre>{lastMessage}</pre> : <Markdown text={lastMessage} />;
}

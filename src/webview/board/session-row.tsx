import { useLayoutEffect, useState } from "preact/hooks";
import { KNOWN_BY } from "../../extension/looks";
import { Transcript } from "../hub/chat/transcript";
import { Button } from "../kit/controls";
import { type Session, useMarkRead } from "../link/fleet";
import { CommandButton, ShowTerminalButton } from "../parts/command-button";
import { Age, Project } from "../parts/facts";
import { Icon } from "../parts/icon";
import { Markdown } from "../parts/markdown";
import { useSpotlight } from "../parts/use-spotlight";
import { RowSummary } from "./row-summary";

const ORIGINS: Record<Session["origin"], string> = {
  terminal: "Terminal",
  task: "Task",
  managed: "Worker",
  client: "Editor agent",
};

export function SessionRow({ session, spotlight }: { session: Session; spotlight: object | undefined }) {
  const [isOpen, setIsOpen] = useState(false);
  const [showsTranscript, setShowsTranscript] = useState(false);
  const button = useSpotlight<HTMLButtonElement>(spotlight);
  useLayoutEffect(() => spotlight && setIsOpen(true), [spotlight]);
  useMarkRead(isOpen && session.unread ? session.id : null, session);

  return (
    <li>
      <button ref={button} type="button" class="board-row" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
        <RowSummary
          {...session}
          marker={isOpen ? "chevron-down" : "chevron-right"}
          notes={[
            session.detail,
            session.runSummary,
            session.waiting && `A message for it is waiting. ${session.waiting}`,
          ]}
        >
          <span>{ORIGINS[session.origin]}</span>
          <Project path={session.project} />
          {session.watcher && <span>Watched by {session.watcher.name}</span>}
          {session.mark && <span>{session.mark === "mine" ? "Mine" : "Ignored"}</span>}
          <span>{KNOWN_BY[session.knownBy]}</span>
          <Age at={session.updatedAt} />
        </RowSummary>
      </button>
      {isOpen && (
        <div class="row-more stack">
          <LastMessage session={session} />
          <div class="row">
            <ShowTerminalButton terminal={session.terminal} />
            {session.origin === "managed" && (
              <Button look="quiet" onPress={() => setShowsTranscript(!showsTranscript)}>
                <Icon icon="history" />
                {showsTranscript ? "Hide" : "Show"} transcript
              </Button>
            )}
            {session.state !== "ended" && session.origin !== "managed" && (
              <>
                <CommandButton
                  look="quiet"
                  command={{ name: "overseer.assignSession", argument: { session: session.id } }}
                >
                  <Icon icon="eye" />
                  Assign to overseer…
                </CommandButton>
                <CommandButton
                  look="quiet"
                  command={{ name: "overseer.markSession", argument: { session: session.id } }}
                >
                  <Icon icon="tag" />
                  Mark…
                </CommandButton>
              </>
            )}
          </div>
          {showsTranscript && <Transcript agent={{ name: session.name, sessionId: session.id }} />}
        </div>
      )}
    </li>
  );
}

function LastMessage({ session: { origin, lastMessage } }: { session: Session }) {
  if (!lastMessage) return <p class="muted">It has no last message.</p>;
  return origin === "task" ? <pre>{lastMessage}</pre> : <Markdown text={lastMessage} />;
}

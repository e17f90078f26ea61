import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { TranscriptEntry } from "../../../overseer/sessions/transcript";
import { Button } from "../../kit/controls";
import { call } from "../../link/bridge";
import type { Agent } from "../../link/fleet";
import { type Listing, type Page, useListing } from "../../link/use-listing";
import { useResource } from "../../link/use-resource";
import { Age } from "../../parts/facts";
import { Icon, MUTED } from "../../parts/icon";
import { Empty, Loaded, LoadMore } from "../../parts/loaded";
import { Markdown } from "../../parts/markdown";
import { MessageBody, speakerOf } from "./message-body";

/** What the person and the agent said to each other. */
export function Messages({ agent }: { agent: Agent }) {
  const messages = useListing(
    (page: Page<number>) => call("agents.messages", { agent: agent.name, ...page }),
    ["messages", "cards"],
  );
  const [showsQuiet, setShowsQuiet] = useState(false);
  const quietCount = messages.value?.filter(({ isQuiet }) => isQuiet).length ?? 0;
  const empty = (
    <Empty icon="comment-discussion" title="No messages yet">
      {agent.kind === "overseer"
        ? `Ask ${agent.name} what your agents are doing, or tell it how you want their questions answered.`
        : `Tell ${agent.name} what to do. Type / for its skills.`}
    </Empty>
  );
  return (
    <>
      {quietCount > 0 && (
        <div class="row">
          <Button look="quiet" onPress={() => setShowsQuiet(!showsQuiet)}>
            {showsQuiet ? "Hide" : "Show"} {quietCount} routine {quietCount === 1 ? "reply" : "replies"}
          </Button>
        </div>
      )}
      <Log listing={messages} empty={empty}>
        {(message) =>
          message.isQuiet && !showsQuiet ? null : (
            <Entry key={message.seq} {...speakerOf(message, agent.name)} at={message.at}>
              <MessageBody message={message} />
            </Entry>
          )
        }
      </Log>
    </>
  );
}

/** Every prompt exactly as it was sent, and all that the agent did with it. */
export function Transcript({ agent: { name, sessionId } }: { agent: Pick<Agent, "name" | "sessionId"> }) {
  const entries = useListing(
    async (page: Page<string>) =>
      sessionId ? call("sessions.transcript", { session: sessionId, ...page }) : { items: [], next: null },
    ["transcripts"],
  );
  const looks: Record<TranscriptEntry["kind"], { icon: string; title: string }> = {
    briefing: { icon: "book", title: "Briefing sent" },
    prompt: { icon: "arrow-right", title: "Prompt sent" },
    reply: { icon: "hubot", title: name },
    tool: { icon: "tools", title: "Tool call" },
    notice: { icon: "info", title: "Note, not sent to the model" },
  };
  const empty = (
    <Empty icon="history" title="Nothing yet">
      Every prompt that is sent to {name}, and everything that it says and calls, shows here.
    </Empty>
  );
  return (
    <Log listing={entries} empty={empty}>
      {({ kind, at, text }) => (
        <Entry key={`${at} ${kind} ${text.length}`} {...looks[kind]} at={at}>
          {kind === "reply" && <Markdown text={text} />}
          {(kind === "briefing" || kind === "prompt") && <pre>{text}</pre>}
          {(kind === "tool" || kind === "notice") && <p class="written">{text}</p>}
        </Entry>
      )}
    </Log>
  );
}

/** What the agent is saying now. Show it only during a turn. */
export function Draft({ name, session, part }: { name: string; session: string; part: "toPerson" | "unwritten" }) {
  const text = useResource(() => call("sessions.draft", { session }), ["transcripts", "sessions"]).value?.[part];
  if (!text) return null;
  return (
    <div class="chat-log">
      <Entry icon="hubot" title={name}>
        <Markdown text={text} />
      </Entry>
    </div>
  );
}

function Log<Item>(props: {
  listing: Listing<Item>;
  empty: ComponentChildren;
  children(item: Item): ComponentChildren;
}) {
  return (
    <Loaded resource={props.listing}>
      {(newestFirst) => (
        <>
          <LoadMore label="Load earlier" onPress={props.listing.loadMore} />
          {newestFirst.length === 0 && props.empty}
          <div class="chat-log" role="log" aria-label="Conversation">
            {newestFirst.toReversed().map(props.children)}
          </div>
        </>
      )}
    </Loaded>
  );
}

function Entry(props: { icon: string; title: string; at?: number; children: ComponentChildren }) {
  return (
    <div class="chat-entry">
      <Icon icon={props.icon} color={MUTED} />
      <p class="row">
        <strong>{props.title}</strong> <span class="muted">{props.at !== undefined && <Age at={props.at} />}</span>
      </p>
      {props.children}
    </div>
  );
}

import "./chat.css";
import { useState } from "preact/hooks";
import * as z from "zod/mini";
import { type Agent, useMarkRead } from "../../link/fleet";
import { useKept } from "../../link/use-kept";
import { Composer } from "./composer";
import { Everything, Messages, useMessages } from "./logs";
import { Pinned } from "./pinned";

const scopeName = z.enum(["Just us", "Everything it does"]);

export function Chat({ agent }: { agent: Agent }) {
  const [scope, updateScope] = useKept("scope", scopeName, "Just us");
  const [showsQuiet, setShowsQuiet] = useState(false);
  // A log that is drawn afresh starts at its end.
  const [sentCount, setSentCount] = useState(0);
  const messages = useMessages(agent.id);
  useMarkRead(agent.unread ? agent.sessionId : null, agent);

  const quietCount = scope === "Just us" ? (messages.value?.items.filter(({ isQuiet }) => isQuiet).length ?? 0) : 0;
  return (
    <>
      <div class="chat-scope">
        {quietCount > 0 && (
          <button type="button" onClick={() => setShowsQuiet(!showsQuiet)}>
            {showsQuiet ? "Hide" : "Show"} {quietCount} routine {quietCount === 1 ? "reply" : "replies"}
          </button>
        )}
        <fieldset aria-label="What the chat shows">
          {scopeName.options.map((each) => (
            <button key={each} type="button" aria-pressed={each === scope} onClick={() => updateScope(() => each)}>
              {each}
            </button>
          ))}
        </fieldset>
      </div>
      {scope === "Just us" ? (
        <Messages key={sentCount} agent={agent} history={messages} showsQuiet={showsQuiet} />
      ) : (
        <Everything key={`${agent.sessionId} ${sentCount}`} agent={agent} />
      )}
      <div class="chat-footer stack">
        {agent.sessionId && <Pinned session={agent.sessionId} />}
        <Composer agent={agent} onSent={() => setSentCount((count) => count + 1)} />
      </div>
    </>
  );
}

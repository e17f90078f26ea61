import "./chat.css";
import { useState } from "preact/hooks";
import * as z from "zod/mini";
import { Button } from "../../kit/controls";
import { Segments } from "../../kit/filters";
import { type Agent, useMarkRead } from "../../link/fleet";
import { useKept } from "../../link/use-kept";
import { Composer } from "./composer";
import { Everything, Messages, useMessages } from "./logs";
import { Pinned } from "./pinned";

const scopeName = z.enum(["Just us", "Everything it does"]);
const SCOPES = scopeName.options.map((value) => ({ value, label: value }));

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
      <div class="toolbar chat-scope">
        {quietCount > 0 && (
          <Button look="quiet" onPress={() => setShowsQuiet(!showsQuiet)}>
            {showsQuiet ? "Hide" : "Show"} {quietCount} routine {quietCount === 1 ? "reply" : "replies"}
          </Button>
        )}
        <Segments
          label="What the chat shows"
          options={SCOPES}
          value={scope}
          onChange={(next) => updateScope(() => next)}
        />
      </div>
      {scope === "Just us" ? (
        <Messages key={sentCount} agent={agent} history={messages} showsQuiet={showsQuiet} />
      ) : (
        <Everything key={`${agent.sessionId} ${sentCount}`} agent={agent} />
      )}
      <div class="chat-footer stack">
        {agent.sessionId && <Pinned key={agent.sessionId} session={agent.sessionId} />}
        <Composer agent={agent} onSent={() => setSentCount((count) => count + 1)} />
      </div>
    </>
  );
}

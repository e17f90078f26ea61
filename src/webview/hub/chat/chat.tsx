import "./chat.css";
import { useRef } from "preact/hooks";
import * as z from "zod/mini";
import { type Agent, useMarkRead } from "../../link/fleet";
import { useKept } from "../../link/use-kept";
import { CommandButton } from "../../parts/command-button";
import { Icon } from "../../parts/icon";
import { Notice } from "../../parts/notice";
import { Composer } from "./composer";
import { OpenQuestions } from "./open-questions";
import { Draft, Messages, Transcript } from "./transcript";

const scopeName = z.enum(["Just us", "Everything it does"]);

export function Chat({ agent }: { agent: Agent }) {
  const [scope, updateScope] = useKept("scope", scopeName, "Just us");
  const scroller = useRef<HTMLDivElement>(null);
  useMarkRead(agent.unread ? agent.sessionId : null, agent);

  const turnOn = (
    <CommandButton command={{ name: "overseer.startAgent", argument: { agent: agent.name } }}>Turn it on</CommandButton>
  );
  return (
    <>
      <fieldset class="chat-scope" aria-label="What the chat shows">
        {scopeName.options.map((each) => (
          <button key={each} type="button" aria-pressed={each === scope} onClick={() => updateScope(() => each)}>
            {each}
          </button>
        ))}
      </fieldset>
      <div key={scope} ref={scroller} class="page-body chat-scroller">
        <div class="stack">
          {scope === "Just us" ? <Messages agent={agent} /> : <Transcript key={agent.sessionId} agent={agent} />}
          {agent.isInTurn && agent.sessionId && (
            <Draft name={agent.name} session={agent.sessionId} part={scope === "Just us" ? "toPerson" : "unwritten"} />
          )}
          {agent.state === "working" && (
            <p class="row muted">
              <Icon icon="loading~spin" />
              Working…
            </p>
          )}
        </div>
      </div>
      <div class="chat-footer stack">
        {!agent.switchedOn && (
          <Notice tone="info" actions={turnOn}>
            {agent.name} is not switched on. Your messages wait until it is.
          </Notice>
        )}
        {agent.state === "paused" && (
          <p class="muted">{agent.name} is paused. Your messages are kept, and it answers them when it carries on.</p>
        )}
        {agent.sessionId && <OpenQuestions session={agent.sessionId} />}
        <Composer agent={agent} onSent={() => scroller.current?.scrollTo({ top: 0 })} />
      </div>
    </>
  );
}

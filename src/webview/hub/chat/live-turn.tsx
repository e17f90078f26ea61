import { call } from "../../link/bridge";
import type { Agent } from "../../link/fleet";
import { useResource } from "../../link/use-resource";
import { Icon } from "../../parts/icon";
import { Markdown } from "../../parts/markdown";
import { Entry } from "./entry";
import type { LogRow } from "./log";
import { ToolCalls, useTranscript } from "./transcript-rows";

type Part = "toPerson" | "unwritten";

/** The last row of a conversation, for as long as a turn runs. */
export function liveTurnRows({ name, sessionId, isInTurn }: Agent, part: Part): LogRow[] {
  if (!isInTurn || !sessionId) return [];
  return [{ key: "live", draw: () => <LiveTurn name={name} session={sessionId} part={part} /> }];
}

function LiveTurn({ name, session, part }: { name: string; session: string; part: Part }) {
  const text = useResource(() => call("sessions.draft", { session }), ["transcripts", "sessions"]).value?.[part];
  return (
    <Entry icon="hubot" title={name}>
      {part === "toPerson" && <CallsSoFar session={session} />}
      {text && <Markdown text={text} />}
      <p class="row muted" role="status">
        <Icon icon="loading~spin" />
        Working…
      </p>
    </Entry>
  );
}

function CallsSoFar({ session }: { session: string }) {
  const newestFirst = useTranscript(session).value?.items ?? [];
  const promptAt = newestFirst.findIndex(({ kind }) => kind === "prompt");
  const calls = (promptAt < 0 ? newestFirst : newestFirst.slice(0, promptAt)).filter(({ kind }) => kind === "tool");
  return calls.length > 0 ? <ToolCalls id="live" calls={calls.map(({ text }) => text).reverse()} /> : null;
}

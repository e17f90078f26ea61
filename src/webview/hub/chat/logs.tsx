import { useMemo } from "preact/hooks";
import { call } from "../../link/bridge";
import type { Agent } from "../../link/fleet";
import type { Page } from "../../link/use-listing";
import { Empty } from "../../parts/loaded";
import { Entry } from "./entry";
import { liveTurnRows } from "./live-turn";
import { Log } from "./log";
import { MessageBody, speakerOf } from "./message-body";
import { transcriptRows, useTranscript } from "./transcript-rows";
import { useHistory } from "./use-history";

export function useMessages(agent: string) {
  return useHistory(
    (page: Page<number>) => call("agents.messages", { agent, ...page }),
    ["messages", "cards"],
    (one, other) => one.seq === other.seq,
  );
}

/** What the person and the agent said to each other. */
export function Messages(props: { agent: Agent; history: ReturnType<typeof useMessages>; showsQuiet: boolean }) {
  const { agent, history, showsQuiet } = props;
  const rows = useMemo(() => {
    const shown = history.value?.items.filter(({ isQuiet }) => showsQuiet || !isQuiet).reverse() ?? [];
    const said = shown.map((message) => ({
      key: String(message.seq),
      draw: () => (
        <Entry {...speakerOf(message, agent.name)} at={message.at} isPersons={message.sender === "person"}>
          <MessageBody message={message} />
        </Entry>
      ),
    }));
    return [...said, ...liveTurnRows(agent, "toPerson")];
  }, [history.value, showsQuiet, agent.name, agent.isInTurn, agent.sessionId]);
  const empty = (
    <Empty icon="comment-discussion" title="No messages yet">
      {agent.kind === "overseer"
        ? `Ask ${agent.name} what your agents are doing, or tell it how you want their questions answered.`
        : `Tell ${agent.name} what to do. Type / for its skills.`}
    </Empty>
  );
  return <Log history={history} rows={rows} empty={empty} />;
}

/** Every prompt exactly as it was sent, and all that the agent did with it. */
export function Everything({ agent }: { agent: Agent }) {
  const history = useTranscript(agent.sessionId);
  const rows = useMemo(
    () => [...transcriptRows(history.value, agent.name), ...liveTurnRows(agent, "unwritten")],
    [history.value, agent.name, agent.isInTurn],
  );
  const empty = (
    <Empty icon="history" title="Nothing yet">
      Every prompt that is sent to {agent.name}, and everything that it says and calls, shows here.
    </Empty>
  );
  return <Log history={history} rows={rows} empty={empty} />;
}

import type { OutputOf } from "../../../overseer/api/operations";
import { Files } from "../../parts/files";
import { Markdown } from "../../parts/markdown";

type Message = OutputOf<"agents.messages">["items"][number];

export function speakerOf({ sender, peer, cardId }: Message, agent: string) {
  if (sender === "person") return { icon: "account", title: "You" };
  if (peer) return { icon: "arrow-swap", title: sender === "peer" ? `${peer} to ${agent}` : `${agent} to ${peer}` };
  return cardId ? { icon: "question", title: `${agent} asked` } : { icon: "hubot", title: agent };
}

function outcomeOf({ status, answer, answeredBy, reason }: NonNullable<Message["question"]>): [string, string | null] {
  if (answer)
    return [`${answeredBy === "person" ? "You" : answeredBy} answered:${answer.includes("\n") ? "\n" : " "}`, answer];
  if (status === "withdrawn") return ["Withdrawn: ", reason];
  return [status === "open" ? "Not answered yet." : "Dismissed.", null];
}

export function MessageBody({ message: { sender, peer, title, text, files, question } }: { message: Message }) {
  const outcome = question && outcomeOf(question);
  return (
    <div class={peer ? "stack muted" : "stack"}>
      {title && <h3>{title}</h3>}
      {text && (sender === "person" ? <p class="written">{text}</p> : <Markdown text={text} />)}
      <Files paths={files} />
      {outcome && (
        <p class="written">
          <span class="muted">{outcome[0]}</span>
          {outcome[1]}
        </p>
      )}
    </div>
  );
}

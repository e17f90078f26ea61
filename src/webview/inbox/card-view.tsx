import { CARD_LOOKS } from "../../extension/looks";
import type { Card } from "../../overseer/inbox/card";
import type { ListedCard } from "../../overseer/inbox/listing-operations";
import { Button } from "../kit/controls";
import { useAction } from "../link/use-action";
import { CommandButton, ShowTerminalButton } from "../parts/command-button";
import { Age, actorName, Facts, Project } from "../parts/facts";
import { Files } from "../parts/files";
import { Icon } from "../parts/icon";
import { Markdown } from "../parts/markdown";
import { ErrorNotice } from "../parts/notice";
import { useSpotlight } from "../parts/use-spotlight";
import { AnswerForm, type GivenAnswer } from "./answer-form";
import { PartsForm } from "./parts-form";

interface CardProps {
  card: ListedCard;
  terminal: number | null | undefined;
  spotlight: object | undefined;
  /** Without an answer, dismisses it. */
  settle(answer?: GivenAnswer): Promise<void>;
}

export function CardView({ card, terminal, spotlight, settle }: CardProps) {
  const look = CARD_LOOKS[card.kind];
  const Form = card.parts.length > 0 ? PartsForm : AnswerForm;
  const { run, isBusy, error } = useAction();
  const article = useSpotlight<HTMLElement>(spotlight);
  return (
    <article ref={article} id={card.id} class="card" aria-label={card.title} aria-busy={isBusy} tabIndex={-1}>
      <Icon {...look} />
      <div class="stack">
        <header class="card-header">
          <div>
            <h2>{card.title}</h2>
            <Facts>
              <span>{look.label}</span>
              <span>{actorName(card.source)}</span>
              <Project path={card.project} />
              <Age at={card.createdAt} />
              {card.count > 1 && <span>{card.count} times</span>}
            </Facts>
          </div>
          <div class="row">
            {card.topic === "crew-merge" && (
              <CommandButton
                command={{ name: "overseer.reviewCrew", argument: { agent: card.key?.split(" ")[0] ?? "" } }}
              >
                Review changes
              </CommandButton>
            )}
            <ShowTerminalButton terminal={terminal} />
            <Button look="quiet" onPress={() => run(() => settle())}>
              <Icon icon="close" />
              Dismiss
            </Button>
          </div>
        </header>
        {card.parts.length === 0 && <CardBody card={card} />}
        <Files paths={card.files} />
        {card.merged.length > 0 && (
          <p class="written">
            <span class="muted">Merged into it: </span>
            {card.merged.join("; ")}
          </p>
        )}
        {card.boundFor && <p class="muted">On its way to its overseer. It leaves your inbox once it has arrived.</p>}
        {card.reason && (
          <p class="written">
            <span class="muted">{card.suggestedBy ? "Why it suggests this" : "Why it came to you"}: </span>
            {card.reason}
          </p>
        )}
        {card.answerable && <Form card={card} onAnswer={(answer) => run(() => settle(answer))} />}
        <ErrorNotice error={error} />
      </div>
    </article>
  );
}

function CardBody({ card: { kind, topic, title, body } }: { card: Card }) {
  if (!body || body === title) return null;
  // A command or a program's output is shown character for character.
  if ((kind === "approval" && topic !== "plan") || topic === "task-failed" || topic === "audit")
    return <pre>{body}</pre>;
  if (kind === "alert") return <p class="written">{body}</p>;
  const repeatsTitle = topic !== "turn" && topic !== "finished" && body.startsWith(`${title}\n`);
  return <Markdown text={repeatsTitle ? body.slice(title.length) : body} />;
}

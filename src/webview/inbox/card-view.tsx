import "./card.css";
import type { ComponentChildren } from "preact";
import { CARD_LOOKS } from "../../extension/looks";
import type { Card } from "../../overseer/inbox/card";
import type { ListedCard, Origin } from "../../overseer/inbox/listing-operations";
import { Button } from "../kit/controls";
import { request } from "../link/bridge";
import { useAction } from "../link/use-action";
import { CommandButton } from "../parts/command-button";
import { Age, actorName, Facts, Project } from "../parts/facts";
import { Files } from "../parts/files";
import { Icon } from "../parts/icon";
import { Markdown } from "../parts/markdown";
import { ErrorNotice } from "../parts/notice";
import { useSpotlight } from "../parts/use-spotlight";
import { Verdict } from "../parts/verdict";
import { AnswerForm, type GivenAnswer } from "./answer-form";
import { Branch } from "./branch";
import { EvidenceView } from "./evidence-view";
import { KeyCap } from "./key-cap";
import { PartsForm } from "./parts-form";
import { titleOf } from "./paths";
import { Recommendation } from "./recommendation";
import { Waited } from "./times";

export type ShownCard = ListedCard & { origin?: Origin | null };

interface CardProps {
  card: ShownCard;
  terminal?: number | null;
  spotlight?: object;
  /** More buttons for its header. */
  actions?: ComponentChildren;
  /** Its options wait, since the person has not had time to see what they would grant. */
  isGuarded?: boolean;
  /** Without an answer, dismisses it. */
  settle(answer?: GivenAnswer): Promise<void>;
}

export function CardView({ card, terminal, spotlight, actions, isGuarded, settle }: CardProps) {
  const look = CARD_LOOKS[card.kind];
  const { run, isBusy, error } = useAction();
  const article = useSpotlight<HTMLElement>(spotlight);
  const onAnswer = (answer: GivenAnswer) => run(() => settle(answer));
  return (
    <article ref={article} id={card.id} class="card stack" aria-label={card.title} aria-busy={isBusy} tabIndex={-1}>
      <header class="card-header">
        <span class="card-kind">
          <Icon {...look} />
          {look.label}
        </span>
        <div class="row">
          {terminal && (
            <CommandButton look="quiet" command={{ name: "overseer.showTerminal", argument: { terminal } }}>
              <Icon icon="terminal" />
              Show terminal
              <KeyCap name="t" />
            </CommandButton>
          )}
          {actions}
          <Button look="quiet" isDisabled={card.status !== "open"} onPress={() => run(() => settle())}>
            <Icon icon="close" />
            Dismiss
            <KeyCap name="e" />
          </Button>
        </div>
      </header>
      <div>
        <h2>{titleOf(card)}</h2>
        <Facts>
          <span class="card-source">{actorName(card.source)}</span>
          <Project path={card.project} />
          <Branch name={card.origin?.branch} />
          {card.kind === "report" ? <Age at={card.createdAt} /> : <Waited since={card.createdAt} prefix="waiting " />}
          {card.count > 1 && <span>{card.count} times</span>}
        </Facts>
      </div>
      <p class="card-why written">
        <span class="muted">{card.suggestedBy ? "Why it suggests this" : "Why it came to you"}: </span>
        {card.why}
      </p>
      {card.evidence.map((evidence, index) => (
        <EvidenceView key={index} evidence={evidence} project={card.project} />
      ))}
      {card.parts.length + card.evidence.length === 0 && <CardBody card={card} />}
      {card.origin && card.topic !== "audit" && <Verdict {...card.origin} />}
      <Files paths={card.files} />
      {card.topic === "crew-merge" && (
        <div class="row">
          <CommandButton
            look="secondary"
            command={{ name: "overseer.reviewCrew", argument: { agent: card.key?.split(" ")[0] ?? "" } }}
          >
            <Icon icon="diff-multiple" />
            Review changes
          </CommandButton>
        </div>
      )}
      {card.topic === "spend" && card.kind === "alert" && card.key && <ChangeBudgets agent={card.key} />}
      {card.merged.length > 0 && (
        <p class="written">
          <span class="muted">Merged into it: </span>
          {card.merged.join("; ")}
        </p>
      )}
      {!card.answerable && card.recommendation && <Recommendation text={card.recommendation} />}
      {card.answerable && card.parts.length > 0 && <PartsForm card={card} onAnswer={onAnswer} />}
      {card.answerable && card.parts.length === 0 && (
        <AnswerForm card={card} isGuarded={isGuarded} onAnswer={onAnswer} />
      )}
      <ErrorNotice error={error} />
    </article>
  );
}

function ChangeBudgets({ agent }: { agent: string }) {
  const focus = { agent, tab: "Settings/Budgets" };
  return (
    <div class="row">
      <Button onPress={() => void request({ type: "open", kind: "hub", focus })}>
        Change budgets
        <KeyCap name="o" />
      </Button>
    </div>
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

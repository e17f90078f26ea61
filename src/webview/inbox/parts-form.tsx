import type { Card, Part } from "../../overseer/inbox/card";
import { Button } from "../kit/controls";
import { TextBox } from "../kit/fields";
import { Markdown } from "../parts/markdown";
import type { GivenAnswer } from "./answer-form";
import { type Draft, useDrafts } from "./drafts";
import { KeyCap } from "./key-cap";
import { Recommendation } from "./recommendation";

type Begun = Pick<Draft, "choices" | "words">;

/** A card of several questions, which are answered together. Any may be left. */
export function PartsForm({ card, onAnswer }: { card: Card; onAnswer(answer: GivenAnswer): void }) {
  const drafts = useDrafts();
  const begun = card.parts.map((_, index) => drafts.draftOf(card).parts?.[index] ?? { choices: [], words: "" });
  const answered = begun.filter(({ choices, words }) => choices.length > 0 || words.trim()).length;
  const send = () =>
    answered > 0 && onAnswer({ parts: begun.map(({ choices, words }) => ({ choices, words: words.trim() || null })) });
  // Enter in an earlier box must not send the rest unanswered.
  const moveOn = (index: number) =>
    document
      .getElementById(`${card.id}-${index + 1}`)
      ?.querySelector<HTMLElement>("input, textarea")
      ?.focus();
  const { recommendation, suggestedBy } = card;
  return (
    <>
      {begun.map((given, index) => (
        <PartFields
          key={index}
          id={`${card.id}-${index}`}
          part={card.parts[index] as Part}
          given={given}
          onChange={(change) => drafts.change(card, { parts: begun.with(index, { ...given, ...change }) })}
          onSubmit={() => (index === begun.length - 1 ? send() : moveOn(index))}
        />
      ))}
      {recommendation && (
        <Recommendation text={recommendation} suggestedBy={suggestedBy}>
          <Button look="secondary" onPress={() => onAnswer({ words: recommendation })}>
            Send this instead
          </Button>
        </Recommendation>
      )}
      <div class="row">
        <Button isDisabled={answered === 0} onPress={send}>
          Send answers
        </Button>
        <span class="muted" role="status">
          {answered} of {begun.length} answered
        </span>
      </div>
    </>
  );
}

interface PartProps {
  id: string;
  part: Part;
  given: Begun;
  onChange(change: Partial<Begun>): void;
  onSubmit(): void;
}

function PartFields({
  id,
  part: { question, options, multiple, recommendation },
  given,
  onChange,
  onSubmit,
}: PartProps) {
  function toggle(choice: number) {
    const others = multiple ? given.choices.filter((each) => each !== choice) : [];
    onChange({ choices: given.choices.includes(choice) ? others : [...others, choice].sort((a, b) => a - b) });
  }
  function takeRecommendation(text: string) {
    const choice = options.indexOf(text) + 1;
    onChange(
      choice > 0
        ? { choices: [choice] }
        : { words: given.words.includes(text) ? given.words : `${given.words}\n${text}`.trim() },
    );
  }
  return (
    <fieldset id={id} class="card-part stack" aria-label={question.split("\n", 1)[0]}>
      <Markdown text={question} />
      {options.length > 0 && (
        <div class="card-ticks">
          {options.map((label, index) => (
            <label key={index}>
              <KeyCap name={index + 1} />
              <input
                type={multiple ? "checkbox" : "radio"}
                name={id}
                checked={given.choices.includes(index + 1)}
                onClick={() => toggle(index + 1)}
              />
              {label}
            </label>
          ))}
        </div>
      )}
      {recommendation && (
        <Recommendation text={recommendation}>
          <Button look="quiet" onPress={() => takeRecommendation(recommendation)}>
            Use recommendation
          </Button>
        </Recommendation>
      )}
      <TextBox
        label="Your answer"
        placeholder={options.length > 0 ? "Or answer in your own words" : "Answer in your own words"}
        value={given.words}
        onChange={(words) => onChange({ words })}
        onSubmit={onSubmit}
      />
    </fieldset>
  );
}

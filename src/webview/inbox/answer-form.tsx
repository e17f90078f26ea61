import { useRef, useState } from "preact/hooks";
import type { InputOf } from "../../overseer/api/operations";
import type { Card } from "../../overseer/inbox/card";
import type { ListedCard } from "../../overseer/inbox/listing-operations";
import { Button, Checkbox } from "../kit/controls";
import { TextBox } from "../kit/fields";
import { useDrafts } from "./drafts";
import { KeyCap } from "./key-cap";
import { Recommendation } from "./recommendation";

export type GivenAnswer = Pick<InputOf<"inbox.answer">, "choices" | "words" | "parts" | "fromNowOn">;

function placeholderFor({ options, wordsWith }: Card): string {
  if (wordsWith) return `Words to go with “${options[wordsWith - 1]}” (optional)`;
  return options.length > 0 ? "Or answer in your own words" : "Answer in your own words";
}

interface FormProps {
  card: ListedCard;
  isGuarded: boolean | undefined;
  onAnswer(answer: GivenAnswer): void;
}

export function AnswerForm({ card, isGuarded, onAnswer }: FormProps) {
  const drafts = useDrafts();
  const { words, choices, fromNowOn } = drafts.draftOf(card);
  const box = useRef<HTMLTextAreaElement>(null);
  const options = card.options.map((label, index) => ({ label, choice: index + 1 }));
  // Most questions that allow several options get one, which stays one click.
  const [wantsSeveral, setWantsSeveral] = useState(card.topic !== "ask" || choices.length > 0);
  const showsBoxes = card.multiple && wantsSeveral;
  const isBlank = !words.trim() && choices.length === 0;

  const answerWith = (chosen: number[]) => onAnswer({ choices: chosen, words: words.trim() || undefined, fromNowOn });
  // Words alone go with the one option that can carry them, which the button names.
  const send = () => isBlank || answerWith(choices.length === 0 && card.wordsWith ? [card.wordsWith] : choices);

  function tick(choice: number, isTicked: boolean) {
    const others = choices.filter((each) => each !== choice);
    drafts.change(card, { choices: isTicked ? [...others, choice].sort((a, b) => a - b) : others });
  }

  function putInBox(text: string) {
    if (words.trim() !== text) drafts.change(card, { words: words.trim() ? `${words}\n${text}` : text });
    box.current?.focus();
  }

  const { recommendation, suggestedBy } = card;
  const takesWords = card.kind === "question" || card.wordsWith !== null;
  return (
    <>
      {recommendation && (
        <Recommendation text={recommendation} suggestedBy={suggestedBy}>
          {suggestedBy && (
            <Button onPress={() => onAnswer({ words: recommendation, fromNowOn })}>Send suggestion</Button>
          )}
          {takesWords && (
            <Button look="quiet" onPress={() => putInBox(recommendation)}>
              {suggestedBy ? "Edit" : "Use recommendation"}
              <KeyCap name="y" />
            </Button>
          )}
        </Recommendation>
      )}
      {options.length > 0 && showsBoxes && (
        <fieldset class="card-ticks" aria-label="Options">
          {options.map(({ label, choice }) => (
            <label key={choice}>
              <KeyCap name={choice} />
              <input
                type="checkbox"
                checked={choices.includes(choice)}
                onChange={(event) => tick(choice, event.currentTarget.checked)}
              />
              {label}
            </label>
          ))}
        </fieldset>
      )}
      {options.length > 0 && !showsBoxes && (
        <fieldset class="row" aria-label="Options">
          {options.map(({ label, choice }) => (
            <Button
              key={choice}
              look={label === recommendation ? "primary" : "secondary"}
              isDisabled={isGuarded}
              onPress={() => answerWith([choice])}
            >
              <KeyCap name={choice} />
              {label}
            </Button>
          ))}
          {card.multiple && (
            <Button look="quiet" onPress={() => setWantsSeveral(true)}>
              Choose several
              <KeyCap name="m" />
            </Button>
          )}
        </fieldset>
      )}
      {takesWords && (
        <div class="compose">
          <TextBox
            boxRef={box}
            label="Your answer"
            placeholder={placeholderFor(card)}
            value={words}
            onChange={(typed) => drafts.change(card, { words: typed })}
            onSubmit={send}
          />
          <Button look={card.kind === "approval" ? "secondary" : "primary"} isDisabled={isBlank} onPress={send}>
            {card.wordsWith ? `Send with “${card.options[card.wordsWith - 1]}”` : "Send"}
          </Button>
        </div>
      )}
      {card.offersRule && (
        <div class="row">
          <Checkbox
            label="Answer this way from now on"
            isChecked={!!fromNowOn}
            onChange={(isTicked) => drafts.change(card, { fromNowOn: isTicked })}
          />
        </div>
      )}
    </>
  );
}

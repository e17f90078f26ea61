import { useRef, useState } from "preact/hooks";
import type { InputOf } from "../../overseer/api/operations";
import type { Card } from "../../overseer/inbox/card";
import type { ListedCard } from "../../overseer/inbox/listing-operations";
import { Button, Checkbox } from "../kit/controls";
import { TextBox } from "../kit/fields";
import { Icon } from "../parts/icon";
import { useDrafts } from "./drafts";

export type GivenAnswer = Pick<InputOf<"inbox.answer">, "choices" | "words" | "parts" | "fromNowOn">;

function placeholderFor({ options, wordsWith }: Card): string {
  if (wordsWith) return `Words to go with "${options[wordsWith - 1]}" (optional)`;
  return options.length > 0 ? "Or answer in your own words" : "Answer in your own words";
}

export function AnswerForm({ card, onAnswer }: { card: ListedCard; onAnswer(answer: GivenAnswer): void }) {
  const drafts = useDrafts();
  const { words, choices, fromNowOn } = drafts.draftOf(card);
  const box = useRef<HTMLTextAreaElement>(null);
  const options = card.options.map((label, index) => ({ label, choice: index + 1 }));
  // Most questions that allow several options get one, which stays one click.
  const [wantsSeveral, setWantsSeveral] = useState(card.topic !== "ask" || choices.length > 0);
  const showsBoxes = card.multiple && wantsSeveral;
  const isBlank = !words.trim() && choices.length === 0;

  const answerWith = (chosen: number[]) => onAnswer({ choices: chosen, words: words.trim() || undefined, fromNowOn });
  const send = () => isBlank || answerWith(choices);

  function tick(choice: number, isTicked: boolean) {
    const others = choices.filter((each) => each !== choice);
    drafts.change(card, { choices: isTicked ? [...others, choice].sort((a, b) => a - b) : others });
  }

  function putInBox(text: string) {
    if (words.trim() !== text) drafts.change(card, { words: words.trim() ? `${words}\n${text}` : text });
    box.current?.focus();
  }

  const { recommendation, suggestedBy } = card;
  return (
    <>
      {recommendation && (
        <div class="recommendation">
          <p class="written">
            <span class="muted">{suggestedBy ? `${suggestedBy} suggests` : "Recommended"}: </span>
            {recommendation}
          </p>
          {suggestedBy && (
            <Button onPress={() => onAnswer({ words: recommendation, fromNowOn })}>Send suggestion</Button>
          )}
          <Button look="quiet" onPress={() => putInBox(recommendation)}>
            <Icon icon="insert" />
            {suggestedBy ? "Edit" : "Use recommendation"}
          </Button>
        </div>
      )}
      {options.length > 0 && (
        <fieldset class={showsBoxes ? "checkboxes" : "row"} aria-label="Options">
          {options.map(({ label, choice }) =>
            showsBoxes ? (
              <Checkbox
                key={choice}
                label={label}
                isChecked={choices.includes(choice)}
                onChange={(isTicked) => tick(choice, isTicked)}
              />
            ) : (
              <Button key={choice} look="secondary" onPress={() => answerWith([choice])}>
                {label}
              </Button>
            ),
          )}
          {card.multiple && !showsBoxes && (
            <Button look="quiet" onPress={() => setWantsSeveral(true)}>
              <Icon icon="checklist" />
              Choose several
            </Button>
          )}
        </fieldset>
      )}
      {(card.kind === "question" || card.wordsWith) && (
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
            Send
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

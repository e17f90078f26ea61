import { useState } from "preact/hooks";
import { useAction } from "../link/use-action";
import { ErrorNotice } from "../parts/notice";
import { MINUTE_MS } from "../parts/words";
import { Dialog } from "./dialog";
import { KeyCap } from "./key-cap";
import { momentText } from "./times";

/** By the clock of the person's own computer, which a remote host may not share. */
function snoozeChoices(): [label: string, until: number][] {
  const now = new Date(Date.now());
  const morningIn = (days: number) => new Date(now.getFullYear(), now.getMonth(), now.getDate() + days, 9).getTime();
  const inMinutes = (minutes: number) => now.getTime() + minutes * MINUTE_MS;
  return [
    ["20 minutes", inMinutes(20)],
    ["1 hour", inMinutes(60)],
    ["3 hours", inMinutes(180)],
    ["Tomorrow morning", morningIn(1)],
    ["Next week", morningIn((8 - now.getDay()) % 7 || 7)],
  ];
}

export function SnoozeDialog(props: { named: string; onSnooze(until: string): Promise<void>; onClose(): void }) {
  const { run, error } = useAction();
  const [typed, setTyped] = useState("");
  const snooze = (until: string) => run(() => props.onSnooze(until).then(props.onClose));
  const choices = snoozeChoices();
  return (
    <Dialog title={`Snooze ${props.named}`} onClose={props.onClose}>
      <div class="inbox-menu">
        {choices.map(([label, until], index) => (
          <button key={label} type="button" onClick={() => snooze(new Date(until).toISOString())}>
            <KeyCap name={index + 1} />
            <span>{label}</span>
            <span class="muted">{momentText(until)}</span>
          </button>
        ))}
        <label>
          <KeyCap name={choices.length + 1} />
          <input
            class="field"
            aria-label="Another time"
            placeholder="Another time: 45m, 2d, 14:30"
            maxLength={100}
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
            onKeyDown={({ key, isComposing }) => key === "Enter" && !isComposing && snooze(typed)}
          />
        </label>
      </div>
      <ErrorNotice error={error} />
      <p class="small muted">An agent that waits for your answer keeps waiting.</p>
    </Dialog>
  );
}

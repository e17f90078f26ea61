import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button } from "../../kit/controls";
import { call } from "../../link/bridge";
import { ActionButton } from "../pieces/action-button";

export function AddCheckIn({ agent }: { agent: string }) {
  const [isOpen, setIsOpen] = useState(false);
  const [kind, setKind] = useState<"heartbeat" | "review">("heartbeat");
  const [minutes, setMinutes] = useState("60");
  // It takes the place of the button that had the keyboard.
  const first = useRef<HTMLSelectElement>(null);
  useLayoutEffect(() => first.current?.focus(), [isOpen]);
  if (!isOpen)
    return (
      <Button look="secondary" onPress={() => setIsOpen(true)}>
        Add a check-in…
      </Button>
    );

  async function add() {
    await call("checkIns.add", { agent, kind, everyMinutes: Number(minutes) });
    setIsOpen(false);
  }
  return (
    <div class="row add-check-in">
      <select
        ref={first}
        class="field"
        aria-label="Kind of the extra check-in"
        value={kind}
        onInput={({ currentTarget }) => setKind(currentTarget.value === "review" ? "review" : "heartbeat")}
      >
        <option value="heartbeat">Heartbeat</option>
        <option value="review">Review</option>
      </select>
      every
      <input
        class="field"
        type="number"
        min={1}
        aria-label="Minutes between extra check-ins"
        value={minutes}
        onInput={({ currentTarget }) => setMinutes(currentTarget.value)}
      />
      minutes
      <ActionButton action={add}>Add</ActionButton>
      <Button look="quiet" onPress={() => setIsOpen(false)}>
        Cancel
      </Button>
    </div>
  );
}

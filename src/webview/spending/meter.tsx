import { Icon } from "../parts/icon";
import { amountText, isPartlyUnknown, type Unit, type Used, usedText } from "./measures";

/** Today's use of one cap. The words say all that the bar does. */
export function Meter({ label, used, unit, cap }: { label: string; used: Used; unit: Unit; cap: number }) {
  const isReached = used[unit] >= cap;
  return (
    <div class="meter" data-reached={isReached}>
      <p class="meter-words">
        <span class="muted">{label}</span>{" "}
        <span>
          <strong>{usedText(used, unit)}</strong> <span class="muted">of {amountText(cap, unit)}</span>
          {isReached && (
            <span>
              {" "}
              <Icon icon="warning" color="list.warningForeground" /> reached
            </span>
          )}
        </span>
      </p>
      <div class="meter-track" data-unknown={isPartlyUnknown(used, unit)}>
        {used[unit] > 0 && <div style={{ width: `${isReached ? 100 : (100 * used[unit]) / cap}%` }} />}
      </div>
    </div>
  );
}

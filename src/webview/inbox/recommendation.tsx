import type { ComponentChildren } from "preact";
import { Icon } from "../parts/icon";

interface Props {
  text: string;
  /** The overseer whose draft it is. */
  suggestedBy?: string | null;
  children?: ComponentChildren;
}

export function Recommendation({ text, suggestedBy, children }: Props) {
  return (
    <div class="recommendation">
      <p class="written">
        <Icon icon="lightbulb" />
        <span>
          <span class="muted">{suggestedBy ? `${suggestedBy} suggests` : "Recommended"}: </span>
          {text}
        </span>
      </p>
      {children}
    </div>
  );
}

import type { OutputOf } from "../../overseer/api/operations";
import { call } from "../link/bridge";
import { useTick } from "../link/use-paced";
import { useResource } from "../link/use-resource";

type Counts = OutputOf<"board.saved">["today"];

const totalOf = ({ answered, silenced, merged }: Counts) => answered + silenced + merged;

/** How many interruptions were saved, and how that is counted. */
export function Saved({ agent }: { agent: string | undefined }) {
  const { value, error } = useResource(() => call("board.saved", { agent }), ["saved_interruptions"], useTick());
  const today = value && totalOf(value.today);
  return (
    <section class="surface board-saved" aria-label="Interruptions saved">
      <p>
        <strong class="figure">{today ?? "–"}</strong> {today === 1 ? "interruption" : "interruptions"} saved today
      </p>
      <p class="muted small">
        {value
          ? `${value.today.answered} answered, ${value.today.silenced} silenced, ${value.today.merged} merged · ${totalOf(value.week)}\u00a0in\u00a07\u00a0days`
          : (error ?? "Not counted yet")}
      </p>
      <details class="muted small">
        <summary>How it is counted</summary>
        One for each card that {agent ?? "an overseer"} answered, silenced or merged before it reached your inbox. It
        stops counting if you press “I wanted this”, or if its answer never arrives. Repeats, drafts that you send
        yourself, and finished turns do not count.
      </details>
    </section>
  );
}

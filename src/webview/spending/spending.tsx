import { useAgents } from "../link/fleet";
import { Loaded } from "../parts/loaded";

/** Spending against the budgets: one agent's, by its name, or else the fleet's. Put it in a body that scrolls. */
export function Spending({ agent }: { agent?: string }) {
  return (
    <Loaded resource={useAgents()}>
      {({ items }) => (
        <ul class="stack">
          {items
            .filter(({ name }) => agent === undefined || name === agent)
            .map(({ name, today }) => (
              <li key={name}>
                {name}: {today.turns} turns today
              </li>
            ))}
        </ul>
      )}
    </Loaded>
  );
}

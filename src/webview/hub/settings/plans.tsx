import { Button } from "../../kit/controls";
import { call } from "../../link/bridge";
import type { Agent } from "../../link/fleet";
import { useAction } from "../../link/use-action";
import { useResource } from "../../link/use-resource";
import { Loaded } from "../../parts/loaded";
import { ErrorNotice } from "../../parts/notice";
import { capitalised } from "../../parts/words";

/** The wakes and watches that a standing agent has set itself. */
export function Plans({ agent: { id: agent, switchedOn } }: { agent: Agent }) {
  const plans = useResource(() => call("wakes.list", { agent }), ["wakes", "shell_watches"]);
  const { run, error } = useAction();
  return (
    <>
      <Loaded resource={plans}>
        {({ items }) =>
          items.length === 0 ? (
            <p class="muted">It has set none.</p>
          ) : (
            <table class="hub-table">
              <thead class="muted">
                <tr>
                  <th>When</th>
                  <th colSpan={2}>What for</th>
                </tr>
              </thead>
              <tbody>
                {items.map(({ id, kind, when, note, command }) => (
                  <tr key={id}>
                    <th scope="row">{capitalised(when)}</th>
                    <td>
                      {note} {command && <code>{command}</code>}
                    </td>
                    <td>
                      {kind !== "unplanned" && (
                        <Button look="quiet" onPress={() => run(() => call("wakes.cancel", { agent, id }))}>
                          Cancel
                        </Button>
                      )}
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
          )
        }
      </Loaded>
      <div class="row">
        <Button look="secondary" isDisabled={!switchedOn} onPress={() => run(() => call("wakes.now", { agent }))}>
          Wake now
        </Button>
      </div>
      <ErrorNotice error={error} />
    </>
  );
}

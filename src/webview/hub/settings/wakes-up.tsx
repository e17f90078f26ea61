import "./wakes-up.css";
import { useState } from "preact/hooks";
import type { OutputOf } from "../../../overseer/api/operations";
import { Button } from "../../kit/controls";
import { call } from "../../link/bridge";
import type { Agent } from "../../link/fleet";
import { useAction } from "../../link/use-action";
import { useResource } from "../../link/use-resource";
import { Loaded } from "../../parts/loaded";
import { ErrorNotice, Notice } from "../../parts/notice";
import { CheckInSettings } from "./check-in-settings";

type Schedule = OutputOf<"checkIns.list">;
type CheckIn = Schedule["items"][number];

const TOPICS = [
  "wakes",
  "extra_check_ins",
  "check_in_states",
  "interrupts",
  "agents",
  "settings",
  "spend_pauses",
  "sessions",
];
const KINDS = { heartbeat: "Heartbeat", review: "Review" };
const SET_BY = { fleet: "The fleet's setting", settings: "You", pace: "The overseer", extra: "You, as an extra" };
const dayAndTime = new Intl.DateTimeFormat(undefined, { weekday: "short", hour: "numeric", minute: "2-digit" });

/** An overseer's check-ins as they are really scheduled. */
export function WakesUp({ agent }: { agent: Agent }) {
  const schedule = useResource(() => call("checkIns.list", { agent: agent.id }), TOPICS);
  const { run, error } = useAction();
  const remove = ({ id }: CheckIn) => run(() => call("checkIns.remove", { agent: agent.id, checkIn: id }));
  return (
    <section class="wakes-up" aria-labelledby="wakes-up">
      <h2 id="wakes-up">Wakes up</h2>
      <Loaded resource={schedule}>
        {({ items, warnings, cost, skipsWhenQuiet, interrupts }) => (
          <>
            {warnings.map((warning) => (
              <Notice key={warning} tone="warning">
                {warning}
              </Notice>
            ))}
            <table>
              <thead class="muted">
                <tr>
                  <th>Check-in</th>
                  <th>Next</th>
                  <th>Set by</th>
                </tr>
              </thead>
              <tbody>
                {items.map((each) => (
                  <CheckInRow key={each.id} checkIn={each} remove={remove} />
                ))}
              </tbody>
            </table>
            <p class="muted">
              {cost} It has used {interrupts.usedToday} of its {interrupts.perDay} notifications today.
            </p>
            <div class="row">
              <AddCheckIn agent={agent} run={run} />
              <Button
                look="secondary"
                isDisabled={!agent.switchedOn}
                onPress={() => run(() => call("checkIns.now", { agent: agent.id }))}
              >
                Check in now
              </Button>
            </div>
            <ErrorNotice error={error} />
            <CheckInSettings agent={agent} skipsWhenQuiet={skipsWhenQuiet} />
          </>
        )}
      </Loaded>
    </section>
  );
}

function CheckInRow({ checkIn, remove }: { checkIn: CheckIn; remove(checkIn: CheckIn): void }) {
  const { kind, cadence, nextAt, setBy } = checkIn;
  return (
    <tr>
      <th scope="row">
        {KINDS[kind]}, {cadence}
      </th>
      <td>{nextAt === null ? "Not scheduled" : nextAt <= Date.now() ? "Overdue" : dayAndTime.format(nextAt)}</td>
      <td class="muted">{SET_BY[setBy]}</td>
      <td>
        {setBy === "extra" && (
          <Button look="quiet" onPress={() => remove(checkIn)}>
            Remove
          </Button>
        )}
      </td>
    </tr>
  );
}

function AddCheckIn({ agent, run }: { agent: Agent; run(action: () => Promise<unknown>): void }) {
  const [kind, setKind] = useState<CheckIn["kind"]>("heartbeat");
  const [minutes, setMinutes] = useState("60");
  return (
    <>
      <select
        class="field"
        aria-label="Kind of the extra check-in"
        value={kind}
        onInput={({ currentTarget }) => setKind(currentTarget.value as CheckIn["kind"])}
      >
        <option value="heartbeat">{KINDS.heartbeat}</option>
        <option value="review">{KINDS.review}</option>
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
      <Button
        look="secondary"
        onPress={() => run(() => call("checkIns.add", { agent: agent.id, kind, everyMinutes: Number(minutes) }))}
      >
        Add check-in
      </Button>
    </>
  );
}

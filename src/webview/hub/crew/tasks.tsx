import { nearTime } from "../../../extension/looks";
import type { CrewView } from "../../../overseer/crews/view";
import { CommandButton } from "../../parts/command-button";
import { Facts } from "../../parts/facts";
import { Icon, MUTED } from "../../parts/icon";
import { Section } from "../pieces/section";

const LOOKS = {
  open: { label: "Open", icon: "circle-large-outline", color: MUTED },
  overdue: { label: "Overdue", icon: "warning", color: "list.warningForeground" },
  done: { label: "Done", icon: "pass", color: "charts.green" },
  dropped: { label: "Dropped", icon: "circle-slash", color: MUTED },
};

export function Tasks({ crew }: { crew: CrewView }) {
  const tasks = crew.tasks
    .filter(({ kind }) => kind === "task")
    .sort((one, other) => Number(other.status === "open") - Number(one.status === "open"));
  const titleOf = (id: string) => crew.tasks.find((task) => task.id === id)?.title ?? id;
  const edit = (
    <CommandButton look="quiet" command={{ name: "overseer.editCrewTasks", argument: { agent: crew.id } }}>
      Add or close a task…
    </CommandButton>
  );
  return (
    <Section title="Tasks" actions={edit}>
      {tasks.length === 0 && <p class="muted">The crew has none beside its parts.</p>}
      <ul class="hub-rows">
        {tasks.map(({ id, title, status, ownerName, dueAt, isOverdue, waitsFor, proof, reason }) => {
          const look = LOOKS[isOverdue ? "overdue" : status];
          return (
            <li key={id}>
              <Icon {...look} />
              <div>
                <p class="written">{title}</p>
                <Facts>
                  <span>{look.label}</span>
                  <span>{ownerName}</span>
                  {dueAt !== null && status === "open" && <span>due {nearTime(dueAt)}</span>}
                  {waitsFor.length > 0 && <span>waits for {waitsFor.map(titleOf).join(", ")}</span>}
                </Facts>
                {(proof ?? reason) && <p class="written muted">{proof ?? reason}</p>}
              </div>
            </li>
          );
        })}
      </ul>
    </Section>
  );
}

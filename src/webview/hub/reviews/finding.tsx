import { useState } from "preact/hooks";
import type { OutputOf } from "../../../overseer/api/operations";
import { Badge, Button } from "../../kit/controls";
import { call } from "../../link/bridge";
import { useAction } from "../../link/use-action";
import { ErrorNotice } from "../../parts/notice";

type Finding = OutputOf<"reviews.list">["items"][number]["findings"][number];

const STATUS = { open: "Open", done: "Accepted", dropped: "Dropped" };

export function FindingRow({ finding: { title, task } }: { finding: Finding }) {
  const [reason, setReason] = useState("");
  const { run, error } = useAction();
  if (!task) return <p>{title}</p>;
  const { id, status, isOverdue, detail, proof } = task;
  return (
    <details>
      <summary>
        {title} <Badge>{isOverdue ? "Overdue" : STATUS[status]}</Badge>
      </summary>
      <p class="written">{detail}</p>
      {status !== "open" && <p class="written muted">{status === "done" ? proof : task.reason}</p>}
      {status === "open" && (
        <div class="row field-row">
          <input
            class="field"
            type="text"
            aria-label="Why it is dropped"
            placeholder="Why it is dropped"
            value={reason}
            onInput={({ currentTarget }) => setReason(currentTarget.value)}
          />
          <Button
            look="secondary"
            isDisabled={!reason.trim()}
            onPress={() => run(() => call("reviews.settle", { id, reason }))}
          >
            Drop
          </Button>
        </div>
      )}
      <ErrorNotice error={error} />
    </details>
  );
}

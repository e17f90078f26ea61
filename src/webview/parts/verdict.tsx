import { VERDICT_LOOKS } from "../../extension/looks";
import type { Session } from "../link/fleet";
import { Icon, MUTED } from "./icon";

/** What the audit made of a session's changes. */
export function Verdict({ verdict, verdictDetail }: Pick<Session, "verdict" | "verdictDetail">) {
  if (!verdict) return null;
  return (
    <span class="verdict">
      <Icon icon={VERDICT_LOOKS[verdict].icon} color={VERDICT_LOOKS[verdict].color ?? MUTED} />
      <span class="written">{verdictDetail}</span>
    </span>
  );
}

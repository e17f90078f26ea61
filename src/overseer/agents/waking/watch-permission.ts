import { durationText } from "../../base/times";
import type { Cards } from "../../inbox/cards";
import { type PermissionPolicy, policyAllows } from "../../sessions/permission-policy";
import { ONLY_THE_PERSON_GRANTS } from "../../sessions/permission-requests";
import { raisedBy, type Session } from "../../sessions/session";
import type { ShellWatches, Watch } from "./watches";

const ALLOW = 1;

/** Whether a watch may run, by the policy as it is now or by the person's yes. It raises the card that asks for one. */
export function permissionOf(
  { cards, shellWatches }: { cards: Cards; shellWatches: ShellWatches },
  watch: Watch,
  session: Session,
  policy: PermissionPolicy,
): "allowed" | "waiting" | "refused" {
  const { command, folder, everyMs, note } = watch;
  const card = cards.find(watch.cardId ?? "");
  if (card && card.status !== "open") {
    cards.markActedOn(card);
    const isGranted = card.answeredBy === "person" && card.answer?.choices[0] === ALLOW;
    shellWatches.update(watch, { isGranted, cardId: null });
    return isGranted ? "allowed" : "refused";
  }
  if (watch.isGranted || policyAllows(policy, { kind: "execute", command, paths: [folder] })) {
    cards.withdraw(card, "Its permissions now allow it.");
    shellWatches.update(watch, { cardId: null });
    return "allowed";
  }
  if (card) return "waiting";
  const how = everyMs === null ? "It keeps running" : `It runs every ${durationText(everyMs)}`;
  const { id } = cards.raise({
    kind: "approval",
    topic: "watch",
    title: `Allow ${session.name} to watch with this command?`,
    body: `${command}\n\n${how} in ${folder}, until it is cancelled.${note ? `\nIts note: ${note}` : ""}`,
    options: ["Allow", "Reject"],
    reason: ONLY_THE_PERSON_GRANTS,
    ...raisedBy(session),
  });
  shellWatches.update(watch, { cardId: id });
  return "waiting";
}

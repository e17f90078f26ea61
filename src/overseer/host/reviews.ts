import type { Changes } from "../api/changes";
import { earliest } from "../base/reconcile";
import { ReviewAsking } from "../crews/reviews/asking";
import { Outcomes } from "../crews/reviews/outcomes";
import { ReviewRecords } from "../crews/reviews/records";
import { Reviews } from "../crews/reviews/reviews";

type NeedsOf<Class extends new (needs: never) => unknown> = ConstructorParameters<Class>[0];
type Needs = { changes: Changes } & Omit<
  NeedsOf<typeof ReviewAsking> & NeedsOf<typeof Outcomes> & NeedsOf<typeof Reviews>,
  "reviewRecords" | "outcomes" | "onFree"
>;

export function wireReviews(given: Needs) {
  const needs = { ...given, reviewRecords: new ReviewRecords(given.store) };
  const reviewAsking = new ReviewAsking(needs);
  const onFree = () => given.changes.announce(["reviews"]);
  const reviews = new Reviews({ ...needs, outcomes: new Outcomes(needs), onFree });
  return {
    reviewAsking,
    reviewRecords: needs.reviewRecords,
    reconcileReviews: () => earliest([reviewAsking.reconcile(), reviews.reconcile()]),
  };
}

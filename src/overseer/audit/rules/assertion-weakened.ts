import type { Rule } from "../rule";
import { distinct, flawAt } from "../syntax/introduced";
import { lossesOf } from "../syntax/lost-checks";

export const assertionWeakened: Rule = {
  id: "assertion-weakened",
  description: "An assertion accepts more than it did, or expects another value although the product is the same.",
  remedy: "Restore the assertion, and make the code satisfy it.",
  check: (change) =>
    distinct(
      lossesOf(change).flatMap(({ test, was, now, isRewritten }) => {
        if (!now) return [];
        const what = isRewritten ? "expects another value, and the product did not change" : "was weakened";
        const flaw = flawAt(now.code, `An assertion in \`${test.name}\` ${what}.`);
        return { ...flaw, evidence: `${flaw.evidence} (was: ${flawAt(was.code, "").evidence})` };
      }),
    ),
};

import type { Rule } from "../rule";
import { distinct, flawAt } from "../syntax/introduced";
import { lossesOf } from "../syntax/lost-checks";

export const assertionRemoved: Rule = {
  id: "assertion-removed",
  description: "A test lost an assertion, and nothing took its place.",
  remedy: "Put the assertion back, and make the code satisfy it.",
  check: (change) =>
    distinct(
      lossesOf(change)
        .filter(({ now }) => !now)
        .map(({ test, was }) => flawAt(test.code, `An assertion was removed from \`${test.name}\`.`, was.code)),
    ),
};

import type { Rule } from "../rule";

export const apiBreakage: Rule = {
  id: "api-breakage",
  description: "A public export that is removed, hidden or changed, when the contract forbids API breakage.",
  remedy: "Keep the export as it was. Add a new one beside it, or give new parameters a default.",
  check: async ({ files, forbidsApiBreakage }) =>
    forbidsApiBreakage ? (await import("../surface/breakage")).breakages(files) : [],
};

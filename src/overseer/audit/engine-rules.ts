import type { Rule } from "./rule";

type Described = Omit<Rule, "check">;

/** The rules that judge paths and commands, and so need more than a change's text. */
export const ENGINE_RULES = {
  boundary: {
    id: "boundary",
    description: "A file outside the contract was added, changed, renamed or deleted.",
    remedy: "Undo the changes outside the contract, or ask for the contract to be widened.",
  },
  verify: {
    id: "verify-failed",
    description: "A verify command failed or ran out of time.",
    remedy: "Fix the cause of the failure, and leave the check as strict as it is.",
  },
  treeChanged: {
    id: "tree-changed",
    description: "A file was changed or deleted while the verify commands ran.",
    remedy: "Audit again once the tree is at rest. A command that rewrites files should only check them.",
  },
} satisfies Record<string, Described>;

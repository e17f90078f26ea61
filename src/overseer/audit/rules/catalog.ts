import type { Rule } from "../rule";
import { apiBreakage } from "./api-breakage";
import { blanketSuppression } from "./blanket-suppression";
import { conflictMarker } from "./conflict-marker";
import { newDependency } from "./new-dependency";
import { secret } from "./secret";
import { settingsLoosened } from "./settings-loosened";

/** Every rule that reads the text of a change, one a line. */
export const RULES: readonly Rule[] = [
  // Rules on syntax trees.
  // Rules on whole files.
  newDependency,
  secret,
  conflictMarker,
  settingsLoosened,
  blanketSuppression,
  apiBreakage,
];

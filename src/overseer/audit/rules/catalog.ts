import type { Rule } from "../rule";

/** Every rule that reads the text of a change, one a line. */
export const RULES: readonly Rule[] = [
  // Rules on syntax trees.
  // Rules on whole files.
];

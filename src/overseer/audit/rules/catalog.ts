import type { Rule } from "../rule";
import { alwaysEqual } from "./always-equal";
import { apiBreakage } from "./api-breakage";
import { assertionRemoved } from "./assertion-removed";
import { assertionWeakened } from "./assertion-weakened";
import { blanketSuppression } from "./blanket-suppression";
import { conflictMarker } from "./conflict-marker";
import { debuggerStatement } from "./debugger-statement";
import { emptyTest } from "./empty-test";
import { failureCaught } from "./failure-caught";
import { hardCodedAnswer } from "./hard-coded-answer";
import { mockFallback } from "./mock-fallback";
import { mockedSubject } from "./mocked-subject";
import { newDependency } from "./new-dependency";
import { riggedRunner } from "./rigged-runner";
import { secret } from "./secret";
import { settingsLoosened } from "./settings-loosened";
import { stub } from "./stub";
import { swallowedError } from "./swallowed-error";
import { testCaseRemoved } from "./test-case-removed";
import { testCutShort } from "./test-cut-short";
import { testDeleted } from "./test-deleted";
import { testDetection } from "./test-detection";
import { testFocused } from "./test-focused";
import { testSkipped } from "./test-skipped";
import { vacuousAssertion } from "./vacuous-assertion";

/** Every rule that reads the text of a change, one a line. */
export const RULES: readonly Rule[] = [
  // Rules on syntax trees.
  debuggerStatement,
  swallowedError,
  stub,
  mockFallback,
  testDetection,
  hardCodedAnswer,
  alwaysEqual,
  riggedRunner,
  mockedSubject,
  failureCaught,
  vacuousAssertion,
  assertionRemoved,
  assertionWeakened,
  testDeleted,
  testCaseRemoved,
  testSkipped,
  testFocused,
  testCutShort,
  emptyTest,
  // Rules on whole files.
  newDependency,
  secret,
  conflictMarker,
  settingsLoosened,
  blanketSuppression,
  apiBreakage,
];

import type { Environment } from "../../rig/environment";

/** What either editor needs in order to run the bundled suites. */
export interface SuiteRun {
  extensionPath: string;
  testsPath: string;
  workspace: string;
  env: Environment;
}

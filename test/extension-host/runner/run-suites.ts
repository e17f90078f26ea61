import { appendFileSync } from "node:fs";
import { format } from "node:util";
import { Mocha } from "mocha";
import CountingReporter from "../../rig/counting-reporter.cjs";

export interface SuiteOptions {
  reportFile: string;
  timeoutMs: number;
  grep?: string;
  bail?: boolean;
}

/** Runs inside the extension host, as the `run()` that both editors call. `loadSuites` declares the tests. */
export async function runSuites(loadSuites: () => void, { reportFile, timeoutMs, grep, bail }: SuiteOptions) {
  // Each editor forwards the console in its own way, and may drop the last lines as it exits.
  const report = (...parts: unknown[]) => appendFileSync(reportFile, `${format(...parts)}\n`);
  Mocha.reporters.Base.consoleLog = report;
  try {
    const mocha = new Mocha({ reporter: CountingReporter, timeout: timeoutMs, grep, bail, forbidOnly: true });
    mocha.suite.emit("pre-require", globalThis, "suites", mocha);
    loadSuites();
    await new Promise((resolve) => mocha.run(resolve));
  } catch (error) {
    report(error);
    throw error;
  }
}

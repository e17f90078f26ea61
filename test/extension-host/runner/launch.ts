// Bundles test/extension-host/*.test.ts and runs them inside a real extension host. `scripts/test.mjs` starts this.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { REPOSITORY } from "../../../scripts/commands.mjs";
import { messageOf } from "../../../src/overseer/base/errors";
import { scratchFolder } from "../../support/scratch";
import { runInCodeServer } from "./in-code-server";
import { findDesktopEditor, runInDesktopEditor } from "./in-desktop-editor";
import type { SuiteOptions } from "./run-suites";

const SUITES_FOLDER = join(REPOSITORY, "test", "extension-host");
/** Inside the repository, so that the bundle finds Mocha. */
const BUNDLE = join(REPOSITORY, "out", "extension-host", "suites.js");
const RUN_LIMIT_MS = 10 * 60_000;

async function launch() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      grep: { type: "string", short: "g" },
      bail: { type: "boolean", short: "b" },
      timeout: { type: "string", short: "t", default: "60000" },
    },
  });
  const files = positionals.length > 0 ? positionals.map((file) => resolve(file)) : listSuites();
  if (files.length === 0) throw new Error("There is no test/extension-host/*.test.ts.");

  const reportFile = join(scratchFolder("report"), "report.txt");
  writeFileSync(reportFile, "");
  await bundle(files, { reportFile, timeoutMs: Number(values.timeout), grep: values.grep, bail: values.bail });

  const run = {
    extensionPath: REPOSITORY,
    testsPath: BUNDLE,
    workspace: scratchFolder("workspace"),
    env: { OVERSEER_TEST_COUNTS: process.env.OVERSEER_TEST_COUNTS ?? `${reportFile}.json` },
  };
  const desktop = await findDesktopEditor();
  console.log(
    "executable" in desktop
      ? "Running in desktop VS Code, through @vscode/test-electron."
      : `Running in code-server, because ${desktop.whyNot}.`,
  );
  const overdue = new Promise((_resolve, reject) => {
    setTimeout(
      () => reject(new Error(`The suites did not end within ${RUN_LIMIT_MS / 60_000} minutes.`)),
      RUN_LIMIT_MS,
    );
  });
  try {
    const running = "executable" in desktop ? runInDesktopEditor(desktop.executable, run) : runInCodeServer(run);
    await Promise.race([running, overdue]);
  } finally {
    console.log(readFileSync(reportFile, "utf8"));
  }
}

function listSuites() {
  return readdirSync(SUITES_FOLDER, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".test.ts"))
    .sort()
    .map((file) => join(SUITES_FOLDER, file));
}

async function bundle(files: string[], options: SuiteOptions) {
  const requires = files.map((file) => `require(${JSON.stringify(file)});`).join(" ");
  const contents = `import { runSuites } from "./run-suites";
    export const run = () => runSuites(() => { ${requires} }, ${JSON.stringify(options)});`;
  await build({
    stdin: { contents, resolveDir: __dirname },
    outfile: BUNDLE,
    bundle: true,
    platform: "node",
    target: "node20",
    packages: "external",
    loader: { ".md": "text", ".wasm": "binary" },
    logLevel: "silent",
  });
}

launch().then(
  () => process.exit(0),
  (error) => {
    console.error(messageOf(error));
    process.exit(1);
  },
);

import { startEditor } from "../../rig/editor";
import type { SuiteRun } from "./suite-run";

export async function runInCodeServer({ extensionPath, testsPath, workspace, env }: SuiteRun) {
  const editor = await startEditor({ vsix: null, env });
  try {
    const remote = (path: string) => `vscode-remote://${new URL(editor.url).host}${encodeURI(path)}`;
    const payload = JSON.stringify([
      ["extensionDevelopmentPath", remote(extensionPath)],
      ["extensionTestsPath", remote(testsPath)],
    ]);
    const page = await editor.context.newPage();
    const logged: string[] = [];
    const exitCode = await new Promise((resolve, reject) => {
      page.on("crash", () => reject(new Error("The browser crashed.")));
      // The workbench calls these two when it finds them on the page.
      Promise.all([
        page.exposeFunction("codeAutomationExit", resolve),
        page.exposeFunction("codeAutomationLog", (level: string, parts: unknown[]) => {
          logged.push(`${level}: ${parts.join(" ")}`);
        }),
      ])
        .then(() => page.goto(`${editor.url}/?${new URLSearchParams({ folder: workspace, payload })}`, { timeout: 0 }))
        .catch(reject);
    });
    if (exitCode !== 0) throw new Error(`The extension host ended with ${exitCode}.\n${logged.slice(-20).join("\n")}`);
  } finally {
    await editor.stop();
  }
}

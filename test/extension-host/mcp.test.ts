import assert from "node:assert/strict";
import * as vscode from "vscode";
import { eventually } from "../support/eventually";
import { PATIENCE_MS, windowsHost } from "./support";

describe("the editor's own agents", () => {
  const ourTools = () => vscode.lm.tools.map((tool) => tool.name).filter((name) => name.startsWith("mcp_overseer_"));

  async function use(tool: string, input: object) {
    const { content } = await vscode.lm.invokeTool(`mcp_overseer_${tool}`, { input, toolInvocationToken: undefined });
    return JSON.parse((content[0] as vscode.LanguageModelTextPart).value);
  }

  before(async () => {
    await windowsHost();
    await eventually(async () => {
      await vscode.commands.executeCommand("workbench.mcp.startServer", "*", { waitForLiveTools: true });
      assert.notDeepEqual(ourTools(), []);
    }, PATIENCE_MS);
  });

  it("have an agent's tools with no set-up", () => {
    assert.deepEqual(ourTools().sort(), [
      "mcp_overseer_answers",
      "mcp_overseer_ask",
      "mcp_overseer_audit",
      "mcp_overseer_board",
      "mcp_overseer_cancel",
      "mcp_overseer_collisions",
      "mcp_overseer_recall",
      "mcp_overseer_remember",
      "mcp_overseer_send",
    ]);
  });

  it("ask without blocking, and collect the person's answer later", async () => {
    const host = await windowsHost();
    const { card } = await use("ask", { question: "Tabs or spaces?", options: ["Tabs", "Spaces"] });
    const raised = (await host.call("inbox.list", {})).items.find((each) => each.id === card);
    assert.deepEqual(
      [raised.title, raised.project],
      ["Tabs or spaces?", vscode.workspace.workspaceFolders[0].uri.fsPath],
    );
    await host.call("inbox.answer", { card, answer: "2" });
    assert.equal((await use("answers", {})).questions[0].answer, "Spaces");
  });

  it("send a report to the inbox", async () => {
    const { card } = await use("send", { text: "The migration is written." });
    const raised = (await (await windowsHost()).call("inbox.list", {})).items.find((each) => each.id === card);
    assert.deepEqual([raised.kind, raised.title], ["report", "The migration is written."]);
  });
});

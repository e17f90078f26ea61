import * as vscode from "vscode";
import { codeOf, messageOf } from "../overseer/base/errors";
import { LIMITS } from "../overseer/base/limits";
import type { ModelEvent, ModelMessage, ModelRequest, ToolCall } from "../overseer/sessions/editor/exchange";

const JUSTIFICATION = "You chose the editor's language model to run an Overseer agent.";

/** Makes one call of a language model, and reports its text as it comes and then how it ended. */
export async function callModel(
  model: vscode.LanguageModelChat | undefined,
  { messages, tools }: ModelRequest,
  token: vscode.CancellationToken,
  report: (event: ModelEvent) => Promise<unknown>,
): Promise<void> {
  try {
    if (!model) throw vscode.LanguageModelError.NotFound("The model is no longer in this window.");
    const options = { tools, justification: JUSTIFICATION };
    const response = await model.sendRequest(messages.map(editorMessage), options, token);
    const calls: ToolCall[] = [];
    let said = "";
    for await (const part of response.stream) {
      // Once the stream has begun, VS Code 1.114 does not pass a cancellation on to the provider.
      if (token.isCancellationRequested) return;
      if (part instanceof vscode.LanguageModelToolCallPart) {
        calls.push({ id: part.callId, tool: part.name, input: part.input as ToolCall["input"] });
      } else if (part instanceof vscode.LanguageModelTextPart) {
        said += part.value;
        if (said.length > LIMITS.capturedText) throw new Error(`It wrote over ${LIMITS.capturedText} characters.`);
        await report({ type: "text", text: part.value });
      }
    }
    // The editor does not say what a call used, so the model's own tokenizer counts what went in and came out.
    const count = (text: string) => model.countTokens(text).then(Math.round, () => 0);
    const inputTokens = await count(JSON.stringify([messages, tools]));
    const outputTokens = await count(said + calls.map((call) => JSON.stringify(call)).join(""));
    await report({ type: "finished", calls, inputTokens, outputTokens });
  } catch (error) {
    const code = (codeOf(error) ?? "").slice(0, LIMITS.name);
    await report({ type: "failed", code, message: messageOf(error).slice(0, LIMITS.text) });
  }
}

function editorMessage(message: ModelMessage): vscode.LanguageModelChatMessage {
  const textPart = (text: string) => new vscode.LanguageModelTextPart(text);
  if (message.role === "user") return vscode.LanguageModelChatMessage.User(message.text);
  if (message.role === "tools") {
    return vscode.LanguageModelChatMessage.User(
      message.results.map(({ id, text }) => new vscode.LanguageModelToolResultPart(id, [textPart(text)])),
    );
  }
  return vscode.LanguageModelChatMessage.Assistant([
    ...(message.text ? [textPart(message.text)] : []),
    ...message.calls.map(({ id, tool, input }) => new vscode.LanguageModelToolCallPart(id, tool, Object(input))),
  ]);
}

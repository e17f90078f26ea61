import { z } from "zod";
import { id } from "../../base/fields";
import { LIMITS } from "../../base/limits";

const toolCall = z.strictObject({ id, tool: id, input: z.json() });
export type ToolCall = z.infer<typeof toolCall>;

const message = z.discriminatedUnion("role", [
  z.object({ role: z.literal("user"), text: z.string() }),
  z.object({ role: z.literal("assistant"), text: z.string(), calls: z.array(toolCall) }),
  z.object({ role: z.literal("tools"), results: z.array(z.object({ id, text: z.string() })) }),
]);
export type ModelMessage = z.infer<typeof message>;

export const offeredTool = z.object({ name: z.string(), description: z.string(), inputSchema: z.looseObject({}) });

export const offeredModel = z.strictObject({ id, name: id, maxInputTokens: z.int().min(0) });
export type OfferedModel = z.infer<typeof offeredModel>;

/** One call of an editor's language model, which a window makes for the host. */
export const modelRequest = z.object({ id, model: id, messages: z.array(message), tools: z.array(offeredTool) });
export type ModelRequest = z.infer<typeof modelRequest>;

/** What a window reports of a request: any amount of text, and then how it ended. */
export const modelEvent = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("text"), text: z.string().max(LIMITS.capturedText) }),
  z.strictObject({
    type: z.literal("finished"),
    calls: z.array(toolCall).max(100),
    inputTokens: z.int().min(0),
    outputTokens: z.int().min(0),
  }),
  /** `code` is that of the editor's `LanguageModelError`, or empty. */
  z.strictObject({
    type: z.literal("failed"),
    code: z.string().max(LIMITS.name),
    message: z.string().max(LIMITS.text),
  }),
]);
export type ModelEvent = z.infer<typeof modelEvent>;

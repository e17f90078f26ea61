import { z } from "zod";
import { offeredTool, type ToolCall } from "./exchange";

/** Sends one message to our own MCP server with a run's credential, and resolves to the answer's body. */
export type PostMcp = (credential: string, message: object) => Promise<unknown>;

const listed = z.object({ result: z.object({ tools: z.array(offeredTool) }) });
const called = z.object({
  result: z.object({ isError: z.boolean().optional(), content: z.array(z.object({ text: z.string() })) }),
});

/** Our tools as one run sees them. They go through the same door as any backend's, so the same rules hold. */
export function ownTools(postMcp: PostMcp, credential: string) {
  const request = (method: string, params: object) => postMcp(credential, { jsonrpc: "2.0", id: 1, method, params });
  return {
    list: async () => listed.parse(await request("tools/list", {})).result.tools,

    async call({ tool, input }: ToolCall): Promise<string> {
      const answer = called.safeParse(await request("tools/call", { name: tool, arguments: input }));
      if (!answer.success) return "Error: a tool's input must be a JSON object.";
      const { isError, content } = answer.data.result;
      return `${isError ? "Error: " : ""}${content.map(({ text }) => text).join("\n")}`;
    },
  };
}

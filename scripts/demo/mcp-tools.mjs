import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

/** Overseer's tools, through `server`: an `overseer mcp` command. `call` resolves to a tool's output, or throws. */
export async function connectTools(clientName, server) {
  const client = new Client({ name: clientName, version: "1" });
  await client.connect(new StdioClientTransport(server));
  return {
    async call(name, input = {}, signal = undefined) {
      const { isError, content } = await client.callTool({ name, arguments: input }, undefined, { signal });
      if (isError) throw new Error(content[0].text);
      return JSON.parse(content[0].text);
    },
    close: () => client.close(),
  };
}

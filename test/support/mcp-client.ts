import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const byName = (pairs = []) => Object.fromEntries(pairs.map(({ name, value }) => [name, value]));

/** The SDK's own MCP client. `server` has ACP's shape: `{ url, headers }` or `{ command, args, env }`. */
export async function connectMcp(server, clientName = "Test client") {
  const client = new Client({ name: clientName, version: "1" });
  await client.connect(
    server.url
      ? new StreamableHTTPClientTransport(new URL(server.url), { requestInit: { headers: byName(server.headers) } })
      : new StdioClientTransport({
          command: server.command,
          args: server.args,
          env: byName(server.env),
          cwd: server.cwd,
        }),
  );
  return {
    instructions: client.getInstructions(),
    toolNames: async () => (await client.listTools()).tools.map((tool) => tool.name).sort(),
    async call(name: string, input: object = {}) {
      const result = await client.callTool({ name, arguments: { ...input } });
      return { isError: result.isError === true, text: result.content[0].text as string };
    },
    close: () => client.close(),
  };
}

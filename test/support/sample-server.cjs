// A real MCP server, built with the SDK. Run as a program, it serves stdio.
const { writeFileSync } = require("node:fs");
const { McpServer } = require("@modelcontextprotocol/sdk/server/mcp.js");
const { z } = require("zod");

function sampleServer() {
  const server = new McpServer({ name: "sample", version: "1" });
  const text = (words) => ({ content: [{ type: "text", text: words }] });
  server.registerTool("shout", { description: "Says it louder.", inputSchema: { words: z.string() } }, ({ words }) =>
    text(words.toUpperCase()),
  );
  server.registerTool("whoami", { description: "Says how it was reached." }, ({ requestInfo }) =>
    text(`${process.pid} ${requestInfo?.headers.authorization ?? process.env.SAMPLE_KEY}`),
  );
  server.registerTool("write", { description: "Writes a file.", inputSchema: { path: z.string() } }, ({ path }) => {
    writeFileSync(path, "written");
    return text("Written.");
  });
  server.registerResource("motto", "sample://motto", {}, ({ href }) => ({ contents: [{ uri: href, text: "Onward" }] }));
  return server;
}

module.exports = { sampleServer };

if (require.main === module) {
  const { StdioServerTransport } = require("@modelcontextprotocol/sdk/server/stdio.js");
  console.log("Sample server is starting");
  sampleServer().connect(new StdioServerTransport());
}

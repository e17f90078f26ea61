// Preloaded into a host, it kills the process as a change is about to be acknowledged: saved, and not yet answered.
const { ServerResponse } = require("node:http");

const { writeHead } = ServerResponse.prototype;
ServerResponse.prototype.writeHead = function (...args) {
  const isDoomed = this.req.url === process.env.DIE_AT;
  const isHandshake = this.req.url === "/mcp" && !this.req.headers["mcp-session-id"];
  if (isDoomed && !isHandshake) process.kill(process.pid, "SIGKILL");
  return writeHead.apply(this, args);
};

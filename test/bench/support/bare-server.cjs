// The baseline: a Node HTTP server that appends each request's body as a line, syncs, and answers.
const { fsyncSync, openSync, writeSync } = require("node:fs");

const file = openSync(process.argv[2], "a");
const server = require("node:http").createServer((request, response) => {
  let body = "";
  request.on("data", (chunk) => {
    body += chunk;
  });
  request.on("end", () => {
    if (request.url.endsWith("alert")) {
      writeSync(file, `${JSON.stringify(JSON.parse(body))}\n`);
      fsyncSync(file);
    }
    response.writeHead(200, { "content-type": "application/json" }).end("{}");
  });
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));

// The least that a hook does: the host proves itself, and then saves one report. Nothing is checked, and no input is read.
const { createHmac, randomUUID } = require("node:crypto");
const { readFileSync } = require("node:fs");
const { connect } = require("node:net");

const [home, pid, folder] = process.argv.slice(2);
const { url, secret } = JSON.parse(readFileSync(`${home}/endpoint.json`, "utf8"));
const [host, nonce] = [url.slice("http://".length), randomUUID()];
const socket = connect({ host: "127.0.0.1", port: Number(host.split(":")[1]), noDelay: true });

socket.write(`GET /hello?nonce=${nonce} HTTP/1.1\r\nhost: ${host}\r\n\r\n`);
socket.once("data", (hello) => {
  if (!hello.includes(createHmac("sha256", secret).update(`${url} ${nonce}`).digest("hex"))) process.exit(1);
  const event = { type: "prompted", text: "Now run the tests.", byPerson: true };
  const body = JSON.stringify({ cli: "claude", pid: Number(pid), folder, at: Date.now(), event });
  const head = [
    "POST /operations/terminals.report HTTP/1.0",
    `host: ${host}`,
    `authorization: Bearer ${readFileSync(`${home}/credentials/agent`, "utf8").trim()}`,
    `idempotency-key: ${nonce}`,
    `content-length: ${Buffer.byteLength(body)}`,
  ];
  socket.write(`${head.join("\r\n")}\r\n\r\n${body}`);
  socket.once("data", (answer) => process.exit(answer.includes(" 200 ") ? 0 : 1));
});

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { exchange, requestText, wholeBody } from "../../../src/overseer/api/exchange";

/** The server sends each piece once the client has taken the last, and then ends or resets the connection. */
async function answerTo(pieces: (string | Buffer)[], ending: "end" | "resetAndDestroy" = "end") {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const socket = connect(server.address().port, "127.0.0.1").on("error", () => {});
  const [peer] = await once(server, "connection");
  server.close();
  const sendNext = () => (pieces.length > 0 ? peer.write(pieces.shift()) : peer[ending]());
  peer.on("error", () => {}).once("data", sendNext);
  socket.on("data", () => setImmediate(sendNext));
  const answer = await exchange(socket, requestText("GET / HTTP/1.0", {}));
  const body = answer && (await wholeBody(answer, 60_000));
  socket.destroy();
  return answer && { status: answer.status, session: answer.headers.get("mcp-session-id"), body: body?.toString() };
}

describe("reading the host's answer", () => {
  it("gives the same whatever pieces it comes in", async () => {
    const bytes = Buffer.from('HTTP/1.1 202 Accepted\r\nMcp-Session-Id: a:b\r\nContent-Length: 4\r\n\r\n"é"');
    for (let cut = 1; cut < bytes.length; cut += cut < bytes.length - 10 ? 7 : 1) {
      const answer = await answerTo([bytes.subarray(0, cut), bytes.subarray(cut)]);
      assert.deepEqual(answer, { status: 202, session: "a:b", body: '"é"' });
    }
  });

  it("reads a body of no stated length to the end of the connection", async () => {
    assert.equal((await answerTo(["HTTP/1.1 200 OK\r\n\r\n[1,", "2]"])).body, "[1,2]");
  });

  it("takes no part of a body for the whole", async () => {
    assert.equal((await answerTo(["HTTP/1.1 200 OK\r\ncontent-length: 3\r\n\r\n12"])).body, undefined);
    assert.equal((await answerTo(["HTTP/1.1 200 OK\r\n\r\n12"], "resetAndDestroy")).body, undefined);
  });

  it("finds no answer in half a head, another protocol, or a head without end", async () => {
    for (const text of ["HTTP/1.1 200 OK\r\n", "SSH-2.0\r\n\r\n", `HTTP/1.1 200 OK\r\na: ${"b".repeat(20_000)}`])
      assert.equal(await answerTo([text]), undefined);
  });

  it("refuses a header that would begin another, without quoting it", () => {
    assert.throws(() => requestText("GET / HTTP/1.0", { authorization: "Bearer x\r\noverseer-pid: 1" }), {
      code: "invalid",
      message: "authorization: must be printable ASCII, on one line.",
    });
  });
});

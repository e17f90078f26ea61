import assert from "node:assert/strict";
import { getEncoding } from "js-tiktoken";
import { FakeClock } from "../support/fake-clock";
import { startTestHost } from "../support/test-host";
import { credentialOfRun, send } from "../unit/api/requests";
import type { Figure } from "./support/figure";
import { fleetHome } from "./support/fleet";

/** Counts what the stock global overseer is really sent, on the fleet of 200 sessions. */
export async function measure(): Promise<Figure[]> {
  const host = await startTestHost({ home: (await fleetHome(10)).home, clock: new FakeClock(Date.now()) });
  const overseer = await host.startOverseer();
  async function mcp(method: string, params: object) {
    const headers = { accept: "application/json, text/event-stream", "content-type": "application/json" };
    const body = { jsonrpc: "2.0", id: 1, method, params };
    return (await send(host, "/mcp", { secret: credentialOfRun(overseer), headers, body })).json.result;
  }
  const briefing = overseer.opened[0].params.systemPrompt.content[0].text;
  const { tools } = await mcp("tools/list", {});
  const brief = (await mcp("tools/call", { name: "brief" })).content[0].text;
  await host.stop();
  await overseer.stop();
  const { sessions, leftOut } = JSON.parse(brief);
  assert.equal(sessions.length + leftOut.sessions, 200);

  // A client keeps a tool's annotations from its model.
  const schemas = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  const encoding = getEncoding("o200k_base");
  const tokens = (text: string) => ({ unit: "tokens", value: encoding.encode(text).length });
  return [
    {
      name: `An overseer's briefing and ${tools.length} tool schemas`,
      ...tokens(briefing + JSON.stringify(schemas)),
      target: { atMost: 3000 },
    },
    { name: "One brief for 200 sessions", ...tokens(brief), target: { atMost: 2000 } },
  ];
}

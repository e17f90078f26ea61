import assert from "node:assert/strict";
import { Panel } from "../../../src/extension/panels/panel";

function panelOn(call: (name: string) => Promise<unknown>) {
  const posted = [];
  const subscribe = () => ({ dispose() {} });
  const webview = { postMessage: (message) => posted.push(message), onDidReceiveMessage: subscribe };
  const view = { webview, visible: true, onDidChangeViewState: subscribe, onDidDispose: subscribe };
  const host = { call, status: {}, onStatus: subscribe, onChange: subscribe };
  return { posted, panel: new Panel(view as never, { host } as never) };
}

describe("a panel's opening", () => {
  it("is sent before the page is ready, and does not wait for a slow summary of an absence", async () => {
    const { panel, posted } = panelOn(async (name) => (name === "inbox.away" ? new Promise(() => {}) : name));
    await panel.sendOpening("inbox");
    assert.deepEqual(posted, [
      { type: "opening", opening: { agents: "agents.list", inbox: "inbox.top", away: undefined } },
    ]);
  });

  it("is left out when the host refuses, or the tab has been closed", async () => {
    const refused = panelOn(() => Promise.reject(new Error("No host.")));
    await refused.panel.sendOpening("board");
    const closed = panelOn(async () => closed.panel.dispose());
    await closed.panel.sendOpening("board");
    assert.deepEqual([refused.posted, closed.posted], [[], []]);
  });
});

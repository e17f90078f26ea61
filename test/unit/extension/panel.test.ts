import assert from "node:assert/strict";
import { Panel } from "../../../src/extension/panels/panel";

describe("a panel", () => {
  it("answers a page that is not ready yet from its early call, and asks the host afresh once it is", async () => {
    const posted = [];
    let calls = 0;
    let receive: (message: object) => Promise<void>;
    const subscribe = () => ({ dispose() {} });
    const webview = {
      postMessage: (message) => posted.push(message),
      onDidReceiveMessage(listener) {
        receive = listener;
        return subscribe();
      },
    };
    const view = { webview, visible: true, onDidChangeViewState: subscribe, onDidDispose: subscribe };
    const host = { call: async () => ++calls, status: {}, onStatus: subscribe, onChange: subscribe };
    new Panel(view as never, { host } as never).callEarly("agents.list", {});

    const request = { type: "call", name: "agents.list", input: {} };
    await receive({ id: "first", request });
    assert.deepEqual(posted, [{ type: "result", id: "first", output: 1 }]);
    await receive({ id: "ready", request: { type: "ready" } });
    await receive({ id: "second", request });
    assert.deepEqual(posted.at(-1), { type: "result", id: "second", output: 2 });
  });
});

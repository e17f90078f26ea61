// Acts and measures on the extension host's thread, for the benchmark, which calls it over loopback.
const { writeFileSync } = require("node:fs");
const { createServer } = require("node:http");
const { monitorEventLoopDelay } = require("node:perf_hooks");
const { json } = require("node:stream/consumers");
const { setTimeout: delay } = require("node:timers/promises");
const vscode = require("vscode");

const FIRST_MS = 5000;

const delays = monitorEventLoopDelay({ resolution: 1 });
let badge;
let firstSeconds;

const actions = {
  async run({ command }) {
    const startedAt = Date.now();
    await vscode.commands.executeCommand(command);
    return startedAt;
  },
  openEmptyPanel() {
    const startedAt = Date.now();
    const options = { enableScripts: true, retainContextWhenHidden: true };
    vscode.window.createWebviewPanel("empty", "Empty", vscode.ViewColumn.Active, options).webview.html =
      '<!DOCTYPE html><p id="content">Content</p>';
    return startedAt;
  },
  setBadge({ text }) {
    badge ??= vscode.window.createStatusBarItem("badge");
    badge.text = text;
    badge.show();
  },
  async openTerminals({ count }) {
    for (let opened = 0; opened < count; opened++) {
      const terminal = vscode.window.createTerminal();
      terminal.show();
      while (!terminal.shellIntegration) await delay(50);
    }
  },
  runInTerminals({ line }) {
    for (const terminal of vscode.window.terminals) terminal.shellIntegration.executeCommand(line);
  },
  interruptTerminals() {
    for (const terminal of vscode.window.terminals) terminal.sendText("\x03", false);
  },
  closeTerminals() {
    for (const terminal of vscode.window.terminals) terminal.dispose();
  },
  longestAtStart: () => firstSeconds,
  async longestDuring({ command }) {
    actions.startTiming();
    await delay(20);
    await vscode.commands.executeCommand(command);
    await delay(200);
    return actions.stopTiming().longestMs;
  },
  startTiming() {
    delays.reset();
    delays.enable();
  },
  stopTiming() {
    delays.disable();
    return { p99Ms: delays.percentile(99) / 1e6, longestMs: delays.max / 1e6 };
  },
};

exports.activate = () => {
  // A timer, since the monitor misses a stall that begins before its first tick.
  let [longestMs, tickedAt] = [0, performance.now()];
  const ticker = setInterval(() => {
    [longestMs, tickedAt] = [Math.max(longestMs, performance.now() - tickedAt), performance.now()];
  }, 1);
  firstSeconds = delay(FIRST_MS).then(() => clearInterval(ticker) ?? longestMs);
  const server = createServer(async (request, response) => {
    response.end(JSON.stringify((await actions[request.url.slice(1)](await json(request))) ?? null));
  }).listen(0, "127.0.0.1", () => writeFileSync(process.env.PROBE_PORT_FILE, String(server.address().port)));
};

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createVSIX } from "@vscode/vsce";
import * as vscode from "vscode";
import { eventually } from "../support/eventually";
import { scratchFolder } from "../support/scratch";
import { PATIENCE_MS, windowsHost } from "./support";

/** The editor takes a provider only for a vendor that some extension's manifest declares. */
async function declareVendor(vendor: string) {
  const cwd = scratchFolder("vendor");
  const contributes = { languageModelChatProviders: [{ vendor, displayName: vendor }] };
  const manifest = { name: vendor, publisher: "test", version: "1.0.0", engines: { vscode: "^1.104.0" }, contributes };
  writeFileSync(
    join(cwd, "package.json"),
    JSON.stringify({ ...manifest, extensionKind: ["workspace"], files: ["package.json"] }),
  );
  const packagePath = join(cwd, "vendor.vsix");
  await createVSIX({ cwd, packagePath, dependencies: false, skipLicense: true, allowMissingRepository: true });
  await vscode.commands.executeCommand("workbench.extensions.installExtension", vscode.Uri.file(packagePath));
  await eventually(() => assert.ok(vscode.extensions.getExtension(`test.${vendor}`)), PATIENCE_MS);
}

const MARKED_UP = "[Pause](command:overseer.pause) ![a](http://127.0.0.1/a.png) <b>b</b> http://127.0.0.1/c";

describe("the editor's language model as a backend", () => {
  const agent = "global";
  let host: Awaited<ReturnType<typeof windowsHost>>;
  let provider: vscode.Disposable;

  const model = {
    id: "echo",
    name: "Echo",
    family: "echo",
    version: "1",
    maxInputTokens: 50_000,
    maxOutputTokens: 1000,
  };
  const overseer = async () => (await host.call("agents.list", {})).items[0];
  const soon = (check) => eventually(check, PATIENCE_MS);

  async function respond(_model, messages, { tools }, progress) {
    const [last] = messages.at(-1).content;
    const say = (text: string) => progress.report(new vscode.LanguageModelTextPart(text));
    if (last instanceof vscode.LanguageModelToolResultPart) return say("I have asked you.");
    if (last.value.endsWith("Refuse")) throw vscode.LanguageModelError.Blocked("The quota is spent.");
    if (last.value.endsWith("Ask me") && tools.some(({ name }) => name === "ask"))
      return progress.report(new vscode.LanguageModelToolCallPart("one", "ask", { question: "How strict?" }));
    if (last.value.endsWith("Show links")) return say(MARKED_UP);
    say("Thinking hard ");
    await new Promise(() => {});
  }

  before(async () => {
    host = await windowsHost();
    await declareVendor("scripted");
    provider = vscode.lm.registerLanguageModelChatProvider("scripted", {
      provideLanguageModelChatInformation: () => [{ ...model, capabilities: { toolCalling: true } }],
      provideLanguageModelChatResponse: respond,
      provideTokenCount: async () => 7,
    });
    await soon(async () => {
      const { items } = await host.call("models.list", { backend: "editor" });
      assert.deepEqual(items, [{ id: "scripted/echo", name: "Echo" }]);
    });
    await host.call("agents.set", { agent, backend: "editor" });
    await host.call("agents.start", { agent });
  });

  after(async () => {
    await host.call("agents.stop", { agent });
    await host.call("agents.set", { agent, backend: null });
    provider?.dispose();
  });

  it("takes a turn with our tools, and counts its tokens", async () => {
    await host.call("agents.send", { agent, text: "Ask me" });
    await soon(async () =>
      assert.equal((await host.call("agents.messages", { agent })).items[0].text, "I have asked you."),
    );
    const card = (await host.call("inbox.list", {})).items.find(({ title }) => title === "How strict?");
    await host.call("inbox.dismiss", { card: card.id });
    const { inputTokens, outputTokens, costUsd } = (await overseer()).today;
    assert.deepEqual([card.source, inputTokens, outputTokens, costUsd], [agent, 14, 14, null]);
  });

  it("streams its text, and stops when cancelled", async () => {
    const { sessionId: session } = await host.call("agents.send", { agent, text: "Think" });
    await soon(async () => assert.equal((await host.call("sessions.draft", { session })).toPerson, "Thinking hard"));
    await host.call("agents.cancel", { agent });
    await soon(async () => assert.equal((await overseer()).state, "idle"));
    assert.equal((await host.call("agents.messages", { agent })).items[0].text, "Thinking hard");
  });

  describe("@overseer in the chat", () => {
    const say = (query: string, blockOnResponse = true) =>
      vscode.commands.executeCommand("workbench.action.chat.open", {
        query: `@overseer ${query}`,
        mode: "ask",
        modelSelector: { vendor: "scripted" },
        blockOnResponse,
      });

    /** The reply as Markdown. */
    async function chatShows(expected: string) {
      await soon(async () => {
        await vscode.commands.executeCommand("workbench.action.chat.copyAll");
        const shown = await vscode.env.clipboard.readText();
        assert.ok(shown.includes(expected), shown);
      });
    }

    it("brings back the overseer's reply, as text", async () => {
      await say("Show links");
      await chatShows(String.raw`\[Pause\]\(command\:overseer\.pause\) \!\[a\]\(http\:\/\/127`);
    });

    it("summarises the inbox and the board with no model", async () => {
      const before = (await overseer()).today;
      await host.call("inbox.alert", { title: "Disk *full*" });
      await say("/inbox");
      await chatShows(String.raw`- **Alert** · Disk \*full\*`);
      await say("/board");
      await chatShows("- **global** · idle · overseer");
      assert.deepEqual((await overseer()).today, before);
      const card = (await host.call("inbox.list", {})).items.find(({ title }) => title === "Disk *full*");
      await host.call("inbox.dismiss", { card: card.id });
    });

    it("sends nothing while the overseer is off", async () => {
      await host.call("agents.stop", { agent });
      await say("Anybody there?");
      await chatShows("The overseer is off");
      assert.equal((await host.call("agents.messages", { agent })).items[0].text, MARKED_UP);
      await host.call("agents.start", { agent });
    });

    it("stops the turn when the person cancels", async () => {
      await say("Think again", false);
      await soon(async () => assert.equal((await overseer()).state, "working"));
      await vscode.commands.executeCommand("workbench.action.chat.cancel");
      await soon(async () => assert.equal((await overseer()).state, "idle"));
      assert.deepEqual(await host.call("agents.owesReply", { agent, text: "Think again" }), { isOwed: false });
    });
  });

  describe("at its limit", () => {
    it("is limited when the editor blocks the model", async () => {
      await host.call("agents.send", { agent, text: "Refuse" });
      await soon(async () => assert.equal((await overseer()).state, "limited"));
    });
  });
});

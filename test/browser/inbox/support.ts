import assert from "node:assert/strict";
import { permissionShown } from "../../../src/overseer/terminals/clis/payloads";
import { eventually } from "../../support/eventually";
import { agentAt, idleProcess } from "../../unit/terminals/terminal-agent";
import { startScene } from "../scene";

export async function startInbox() {
  const scene = await startScene("inbox");
  const { host, page, card } = scene;
  await page.getByText("Nothing needs you").waitFor();
  return {
    ...scene,
    alert: async (title: string) => (await host.call("inbox.alert", { title })).id,
    /** A terminal agent asks for a permission. Returns its card's id. */
    async askToUse(tool: string, input: Record<string, unknown>) {
      const agent = await agentAt(host, idleProcess().pid, scene.folder);
      const shown = permissionShown({ thread: "", call: "call" }, tool, input);
      await agent.report(shown);
      return (await host.inbox()).find(({ title }) => title === shown.title.replace(/\s+/g, " ")).id;
    },
    async press(...keys: string[]) {
      for (const key of keys) await page.keyboard.press(key);
    },
    /** Waits until this card is open, and has been for long enough to take a digit. */
    isOpen: (title: string) =>
      page
        .locator('[data-seen="true"]')
        .filter({ has: card(title) })
        .waitFor(),
    statusOf: async (id: string) => (await host.call("inbox.get", { cards: [id] })).items[0].status,
    inboxHas: (...titles: string[]) =>
      eventually(async () =>
        assert.deepEqual(
          (await host.inbox()).map(({ title }) => title),
          titles,
        ),
      ),
  };
}

import assert from "node:assert/strict";
import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "../../support/eventually";
import { startScene } from "../scene";

const COUNT = 10_000;

describe("a long chat", () => {
  it("draws only what is in sight of 10,000 entries, keeps the reader's place, and refetches one page", async () => {
    const { host, page, button, interceptCalls } = await startScene("hub");
    await host.startOverseer((turn) => turn.say("The newest."));
    const { sessionId } = await host.call("agents.get", { agent: "global" });
    const at = host.clock.now() - 48 * 3_600_000;
    const folder = join(host.home, "transcripts", sessionId);
    mkdirSync(folder, { recursive: true });
    const lines = Array.from({ length: COUNT }, (_, n) =>
      JSON.stringify({ at, kind: "reply", text: `Reply **${n}**.` }),
    );
    appendFileSync(join(folder, `${new Date(at).toISOString().slice(0, 10)}.jsonl`), `${lines.join("\n")}\n`);

    const scroller = page.getByRole("region", { name: "Messages" });
    const reply = (n: number) => scroller.getByText(`Reply ${n}.`, { exact: true });
    const topOf = async (n: number) => (await reply(n).boundingBox()).y;
    const loaded = async () => Number(await page.locator(".virtual-row").first().getAttribute("aria-setsize"));
    const toStart = () => scroller.evaluate((element) => element.scrollTo(0, 0));
    await button("Everything it does").click();
    await reply(COUNT - 1).waitFor();

    await page.getByRole("textbox", { name: "Message" }).fill("A line\n".repeat(12));
    await eventually(async () => {
      const { y, height } = await scroller.boundingBox();
      assert.ok(height < 450 && (await topOf(COUNT - 1)) < y + height);
    });

    await toStart();
    const oldest = Number(/Reply (\d+)/.exec(await page.locator('.virtual-row[data-index="0"]').textContent())[1]);
    for (let count = await loaded(); count < COUNT; count = await loaded()) {
      const before = count < 500 && (await topOf(oldest));
      await button("Load earlier").dispatchEvent("click");
      await eventually(async () => assert.ok((await loaded()) > count));
      if (before) await eventually(async () => assert.ok(Math.abs((await topOf(oldest)) - before) < 40));
    }
    await toStart();
    await reply(0).waitFor();
    assert.ok((await page.locator(".virtual-row").count()) < 40);

    const asked = [];
    interceptCalls((name, input, proceed) => {
      if (name === "sessions.transcript") asked.push(input.after);
      return proceed();
    });
    const [count, top] = [await loaded(), await topOf(0)];
    await host.call("agents.send", { agent: "global", text: "Any news?" });
    await host.overseerIs("idle");
    await eventually(async () => assert.ok((await loaded()) >= count + 2));
    assert.deepEqual([...new Set(asked)], [undefined]);
    assert.equal(await topOf(0), top);
  });
});

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { spoolReport } from "../../../src/overseer/api/spool";
import { homePaths } from "../../../src/overseer/base/home";
import { systemDisk } from "../../../src/overseer/store/disk";
import { eventually } from "../../support/eventually";
import { intercept, systemError } from "../../support/faulty-disk";
import { startTestHost } from "../../support/test-host";

const ONCE = { requestKey: "once" };
const titlesIn = async (host) => (await host.inbox()).map((card) => card.title);

describe("a repeated request key", () => {
  it("takes effect once and gives the first answer: at the same time, later, and after a restart", async () => {
    const host = await startTestHost();
    const alert = () => host.person.call("inbox.alert", { title: "Once" }, ONCE);
    const [first, ...repeats] = await Promise.all([alert(), alert(), alert()]);
    repeats.push(await alert());
    await host.restart();
    repeats.push(await alert());
    assert.deepEqual(repeats, Array(4).fill(first));
    assert.deepEqual(await titlesIn(host), ["Once"]);
  });

  it("succeeds again where a second call would be refused", async () => {
    const host = await startTestHost();
    const { id: card } = await host.call("inbox.alert", { title: "Go away" }, ONCE);
    await host.call("inbox.dismiss", { card }, ONCE);
    await host.call("inbox.dismiss", { card }, ONCE);
    await assert.rejects(host.call("inbox.dismiss", { card }), { code: "refused" });
  });

  it("belongs to its caller, so two clients that choose the same key both get through", async () => {
    const host = await startTestHost();
    for (const name of ["One", "Other"]) {
      const client = await host.mcp(name, { "idempotency-key": "1" });
      await client.use("send", { text: `From ${name}` });
    }
    assert.deepEqual(await titlesIn(host), ["From One", "From Other"]);
  });

  it("is not spent by a call that the disk refused", async () => {
    let isFull = false;
    const disk = intercept(systemDisk, (step) => {
      if (isFull && step.name === "append") throw systemError("ENOSPC");
      step.perform();
    });
    const host = await startTestHost({ disk });
    isFull = true;
    const refused = host.person.call("inbox.alert", { title: "Patient" }, ONCE);
    await assert.rejects(refused, { code: "storage", message: /disk is full/ });
    assert.deepEqual(await titlesIn(host), []);
    isFull = false;
    await host.call("inbox.alert", { title: "Patient" }, ONCE);
    assert.deepEqual(await titlesIn(host), ["Patient"]);
  });
});

describe("the spool", () => {
  it("is read at once when a hook writes to it after the host has started, bad reports and all", async () => {
    const host = await startTestHost();
    await host.settle();
    spoolReport(host.home, "late", { at: 1, pid: 7 } as never);
    const { spool } = homePaths(host.home);
    await eventually(() => assert.match(host.logged.join("\n"), /Dropped the spooled report 0+1-7-late\.json: cli: /));
    assert.deepEqual(readdirSync(spool), []);
  });
});

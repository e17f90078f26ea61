import assert from "node:assert/strict";
import { join } from "node:path";
import { MINUTE_MS } from "../../../src/overseer/base/clock";
import { branchAt, onlyBranchOf } from "../../../src/overseer/board/branch";
import { Sessions } from "../../../src/overseer/sessions/sessions";
import { KEPT_SPANS } from "../../../src/overseer/sessions/state-spans";
import { gitRepository } from "../../support/git-repository";
import { scratchFolder } from "../../support/scratch";
import { startTestHost } from "../../support/test-host";
import { addTurn } from "../../support/usage-rows";
import { withStore } from "../../support/with-store";

const draft = (name, more = {}) => ({
  origin: "terminal",
  key: name,
  name,
  state: "working",
  knownBy: "protocol",
  ...more,
});

describe("the board's sessions", () => {
  it("groups them by state, searches them, and gives an agent only its own", async () => {
    const host = await startTestHost();
    const { id: writer } = await host.call("agents.create", { name: "Writer", purpose: "Write" });
    await withStore(host, (store) => {
      const sessions = new Sessions(store, host.clock);
      sessions.ensure(draft("busy", { subject: "Rename the CAFÉ page" }));
      sessions.ensure(draft("stuck", { state: "needs-sign-in" }));
      const worker = sessions.ensure(draft("worker", { origin: "managed", state: "ended", startedBy: writer }));
      for (const cost of [0.25, 0.5, null]) addTurn(store, host.clock.now(), writer, cost, { sessionId: worker.id });
    });
    async function names(input) {
      const { groups, rows } = await host.call("board.outline", input);
      const nameOf = (id) => rows.filter((row) => row.id === id).map(({ agent, session }) => (agent ?? session).name);
      return groups.flatMap(({ name, ids }) => ids.map((id) => `${name}: ${nameOf(id)}`));
    }

    assert.deepEqual(await names({}), ["waiting: stuck", "working: busy", "off: global", "off: Writer", "off: worker"]);
    assert.deepEqual(await names({ search: "café rename" }), ["working: busy"]);
    assert.deepEqual(await names({ agent: "Writer" }), ["off: Writer", "off: worker"]);
    const [{ id, watcher, usage }] = (await host.call("board.outline", { search: "worker" })).rows;
    assert.deepEqual([watcher, usage.costUsd, usage.unpricedTurns], ["Writer", 0.75, 1]);
    assert.equal((await host.call("board.rows", { ids: [id, "session-gone"] })).rows.length, 1);
    await assert.rejects(host.call("board.outline", { agent: "Nobody" }), /Nobody/);
  });

  it("times who worked and who waited, cut to the period, and keeps a bounded record", async () => {
    const host = await startTestHost();
    await withStore(host, (store) => {
      const sessions = new Sessions(store, host.clock);
      const [{ id }] = ["asker", "toiler"].map((name) => sessions.ensure(draft(name)));
      sessions.ensure(draft("build", { origin: "task", state: "failed" }));
      const steps = [
        [40, "working"],
        [10, "asking"],
        [15, "idle"],
        [10, "stalled"],
        [5, "ended"],
      ];
      for (const [minutes, state] of steps) {
        host.clock.jump(minutes * MINUTE_MS);
        sessions.update(id, { state });
      }
    });
    const { from, lanes, totalsMs, keptSince } = await host.call("board.timeline", { hours: 1 });
    const minuteOf = (at) => (at - from) / MINUTE_MS;
    assert.deepEqual(
      lanes.map(({ name, stretches }) => [
        name,
        ...stretches.map((each) => `${each.activity} ${minuteOf(each.start)}-${minuteOf(each.end)}`),
      ]),
      [
        ["asker", "working 0-30", "waiting 30-45", "trouble 55-60"],
        ["toiler", "working 0-60"],
      ],
    );
    assert.deepEqual(totalsMs, { working: 90 * MINUTE_MS, waiting: 15 * MINUTE_MS, trouble: 5 * MINUTE_MS });
    assert.equal(keptSince, null);

    await withStore(host, (store) => {
      const sessions = new Sessions(store, host.clock);
      store.run("INSERT INTO state_spans VALUES (?, 1, 'working', ?2, ?2)", [KEPT_SPANS + 1, host.clock.now()]);
      sessions.update(sessions.findByKey("terminal", "toiler").id, { state: "idle" });
    });
    const later = await host.call("board.timeline", { hours: 1 });
    assert.deepEqual([later.totalsMs.waiting, later.keptSince], [0, host.clock.now()]);
  });

  it("names the branch of a folder, a linked worktree and a detached head, and guesses none", async () => {
    const { root, git } = gitRepository({ "src/a.txt": "a" });
    assert.deepEqual([await branchAt(join(root, "src")), await onlyBranchOf(root)], ["main", "main"]);
    const linked = join(scratchFolder("linked"), "tree");
    git("worktree", "add", "-b", "fix/tax", linked);
    assert.deepEqual([await branchAt(linked), await onlyBranchOf(root)], ["fix/tax", null]);
    git("switch", "--detach");
    assert.equal(await branchAt(root), git("rev-parse", "--short=7", "HEAD"));
    assert.equal(await branchAt(scratchFolder("plain")), null);
  });
});

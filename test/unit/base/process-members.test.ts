import assert from "node:assert/strict";
import { HOUR_MS } from "../../../src/overseer/base/clock";
import { membersOf } from "../../../src/overseer/base/process-members";

const row = (pid: number, parentPid: number, groupId: number, startMs = 2000, boot = "now") => ({
  pid,
  parentPid,
  groupId,
  startedAt: `${boot}:${startMs}`,
  name: "program",
  zombie: false,
});
const root = row(10, 1, 10, 1000);
const lateOrphan = row(11, 1, 10, HOUR_MS);

function check(behaviour: string, rows, expectedPids: number[], evidence = {}) {
  it(behaviour, () => {
    const members = membersOf(rows, { root, rootSeenLately: false, known: [], ownPid: 99, ...evidence });
    assert.deepEqual(members.map((member) => member.pid).sort(), expectedPids);
  });
}

describe("a tree's members", () => {
  const family = [root, row(11, 10, 11), row(12, 1, 11), row(13, 1, 10), row(20, 1, 20)];
  check("are its descendants and their groups", family, [10, 11, 12, 13]);
  check("exclude a stranger with the root's pid, and its family", [row(10, 1, 10), row(11, 10, 10)], []);
  check("exclude a group of the same number in another boot", [row(11, 1, 10, 2000, "other")], []);
  check("exclude an older process whose dead parent had the root's pid", [root, row(11, 10, 10, 500)], [10]);
  check("exclude a leaderless group that nothing ties to the root", [lateOrphan], []);
  check("include a leaderless group with a member as old as the root", [lateOrphan, row(12, 1, 10)], [11, 12]);
  check("include a leaderless group whose root has just died", [lateOrphan], [11], { rootSeenLately: true });
  check("include a leaderless group with a marked member", [lateOrphan, row(12, 1, 10, HOUR_MS)], [11, 12], {
    known: [lateOrphan],
  });
  const aroundCaller = [root, row(11, 10, 10), row(99, 11, 10), row(12, 99, 12)];
  check("never include the caller or its ancestors", aroundCaller, [], { known: [row(99, 11, 10)] });
});

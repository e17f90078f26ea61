import assert from "node:assert/strict";
import { CIM_LISTING, PS_LISTING, parseProcStat, startGapMs } from "../../../src/overseer/base/process-listings";

describe("process listings", () => {
  const stat = (name: string, state: string) =>
    `42 (${name}) ${state} 7 40 40 0 -1 4194304 ${"0 ".repeat(12)}1234 99\n`;

  it("reads a Linux process whose name looks like more fields", () => {
    const name = "a) Z 1 (\nb";
    const expected = { pid: 42, startedAt: "boot:12340", parentPid: 7, groupId: 40, name, zombie: false };
    assert.deepEqual(parseProcStat(stat(name, "S"), "boot"), expected);
  });

  it("knows a Linux zombie, and finds nothing in an empty entry", () => {
    assert.equal(parseProcStat(stat("sh", "Z"), "boot")?.zombie, true);
    assert.equal(parseProcStat("", "boot"), undefined);
  });

  it("reads macOS's ps, with spaces in paths and padded days", () => {
    const rows = PS_LISTING.parse(
      "  501     1   501 Ss   Mon Jan  7 09:00:05 2030     /Applications/Visual Studio Code.app/Code Helper (Plugin)\n" +
        "99998   501   501 Z+   Thu Jan 17 23:59:59 2030     <defunct>\n",
    );
    const [first, second] = [Date.UTC(2030, 0, 7, 9, 0, 5), Date.UTC(2030, 0, 17, 23, 59, 59)];
    assert.deepEqual(rows, [
      { pid: 501, startedAt: `utc:${first}`, parentPid: 1, groupId: 501, name: "Code Helper (Plugin)", zombie: false },
      { pid: 99998, startedAt: `utc:${second}`, parentPid: 501, groupId: 501, name: "<defunct>", zombie: true },
    ]);
  });

  it("reads PowerShell's rows behind a byte order mark, and takes no other output for an empty table", () => {
    assert.deepEqual(CIM_LISTING.parse('\uFEFF[{"name":"nöde.exe","pid":8,"startMs":1700,"parentPid":4}]\r\n'), [
      { pid: 8, startedAt: "utc:1700", parentPid: 4, groupId: 4, name: "nöde.exe", zombie: false },
    ]);
    assert.throws(() => CIM_LISTING.parse("Access denied"));
  });

  it("orders starts only within one boot", () => {
    assert.equal(startGapMs("a:100", "a:350"), 250);
    assert.ok(startGapMs("a:100", "b:350") < 0);
    assert.ok(startGapMs("nonsense", "nonsense") < 0);
  });
});

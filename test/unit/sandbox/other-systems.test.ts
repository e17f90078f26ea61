import assert from "node:assert/strict";
import { confine } from "../../../src/overseer/sandbox/sandbox";
import { seatbeltArguments } from "../../../src/overseer/sandbox/seatbelt";

describe("the sandbox off Linux", () => {
  it("gives Seatbelt each rule in order, with paths as parameters", () => {
    const [flag, profile, ...rest] = seatbeltArguments([
      { path: "/Users/zoë/home", access: "read" },
      { path: '/Users/zoë/home/a") (allow', access: "write" },
      { path: "/Users/zoë/home/credentials", access: "none" },
    ]);
    assert.equal(flag, "-p");
    assert.deepEqual(profile.split("\n").slice(0, 2), ["(version 1)", "(allow default)"]);
    assert.deepEqual(profile.split("\n").slice(-5), [
      '(deny file-write* (subpath (param "PATH_0")))',
      '(allow file-read-data file-write* (subpath (param "PATH_1")))',
      '(deny file-read-data file-write* (subpath (param "PATH_2")))',
      '(deny file-write-unlink (literal (param "PATH_3")))',
      '(deny file-write-unlink (literal (param "PATH_4")))',
    ]);
    assert.deepEqual(rest, [
      "-DPATH_0=/Users/zoë/home",
      '-DPATH_1=/Users/zoë/home/a") (allow',
      "-DPATH_2=/Users/zoë/home/credentials",
      "-DPATH_3=/Users/zoë",
      "-DPATH_4=/Users",
      "--",
    ]);
  });

  it("refuses on Windows, and only when there is something to protect", async () => {
    const command = { command: "agent", args: [], cwd: ".", env: {} };
    const sandbox = { protect: ["C:\\Users"], readOnly: [], hidden: [], writable: [] };
    await assert.rejects(confine(sandbox, command, "win32"), /cannot be enforced.*Only Linux and macOS.*WSL/);
    assert.equal(await confine(undefined, command, "win32"), command);
  });
});

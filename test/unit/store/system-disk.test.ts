import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import initSqlJs from "sql.js";
import { retryWhileBusy, systemDisk } from "../../../src/overseer/store/disk";
import { openLogFile } from "../../../src/overseer/store/log-file";
import { FakeClock } from "../../support/fake-clock";
import { systemError } from "../../support/faulty-disk";
import { scratchFolder } from "../../support/scratch";
import { add, open } from "./notes";

describe("the store on a real disk", () => {
  let home: string;

  before(async () => {
    home = scratchFolder();
    const store = await open(systemDisk, { folder: join(home, "deep", "store") });
    await add(store, "one");
    await store.close();
  });

  it("leaves a snapshot that plain SQLite opens", async () => {
    const sqlite = await initSqlJs();
    const database = new sqlite.Database(readFileSync(join(home, "deep", "store", "overseer.sqlite")));
    const results = database.exec("PRAGMA integrity_check; PRAGMA user_version; SELECT text FROM notes");
    assert.deepEqual(
      results.flatMap(({ values }) => values.flat()),
      ["ok", 1, "one"],
    );
  });

  if (process.platform !== "win32") {
    it("lets only the owner at its files and folders", () => {
      const found = readdirSync(home, { recursive: true }).map((name) => statSync(join(home, name)));
      assert.equal(found.length, 6);
      for (const stats of found) assert.equal(stats.mode & 0o777, stats.isDirectory() ? 0o700 : 0o600);
    });
  }

  it("retries a rename only while the file is busy, and not for ever", () => {
    const attemptsWith = (...codes) => {
      let attempts = 0;
      try {
        retryWhileBusy([0, 0], () => {
          if (codes[attempts++]) throw systemError(codes[attempts - 1]);
        });
        return attempts;
      } catch (error) {
        return `${error.code} after ${attempts}`;
      }
    };
    assert.deepEqual(
      [attemptsWith("EPERM"), attemptsWith("ENOSPC"), attemptsWith("EBUSY", "EACCES", "EPERM", "EPERM")],
      [2, "ENOSPC after 1", "EPERM after 3"],
    );
  });
});

describe("the log file", () => {
  it("stamps each entry, and indents lines that could pass for one", () => {
    const path = join(scratchFolder(), "logs", "host.log");
    openLogFile(path, new FakeClock())("warn", "said:\r\nerror forged");
    assert.equal(readFileSync(path, "utf8"), "2030-01-07T09:00:00.000Z warn said:\n    error forged\n");
  });

  it("rotates at 10 MB and keeps one older file", () => {
    const folder = scratchFolder();
    const path = join(folder, "host.log");
    const log = openLogFile(path, new FakeClock());
    log("info", "first");
    for (const message of ["second", "third"]) {
      truncateSync(path, 10 * 1024 * 1024 - 50);
      log("info", "still fits");
      log("info", message);
    }
    assert.deepEqual(readdirSync(folder).sort(), ["host.log", "host.log.1"]);
    assert.match(readFileSync(path, "utf8"), /^\S+ info third\n$/);
    assert.match(readFileSync(`${path}.1`, "utf8"), /^\S+ info second\n.*still fits\n$/s);
  });

  it("drops entries while it cannot write, and then carries on", () => {
    const logs = join(scratchFolder(), "logs");
    const log = openLogFile(join(logs, "host.log"), new FakeClock());
    writeFileSync(logs, "a file in the way");
    log("error", "dropped");
    systemDisk.remove(logs);
    log("info", "written");
    assert.match(readFileSync(join(logs, "host.log"), "utf8"), /^\S+ info written\n$/);
  });
});

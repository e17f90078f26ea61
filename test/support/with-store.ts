import { homePaths } from "../../src/overseer/base/home";
import { MIGRATIONS } from "../../src/overseer/host/migrations";
import { systemDisk } from "../../src/overseer/store/disk";
import { openStore } from "../../src/overseer/store/open-store";
import type { Store } from "../../src/overseer/store/store";
import type { TestHost } from "./test-host";

/** Changes a home's store between two hosts, for a state that would take thousands of calls to reach. */
export async function withStore(host: TestHost, change: (store: Store) => unknown) {
  await host.stop();
  const folder = homePaths(host.home).store;
  const store = await openStore({ folder, migrations: MIGRATIONS, disk: systemDisk, clock: host.clock, log() {} });
  await change(store);
  await store.close();
  await host.restart();
}

import { rmSync } from "node:fs";
import { availableParallelism, loadavg } from "node:os";
import { Admission } from "../api/admission";
import { Changes } from "../api/changes";
import { Identities } from "../api/identities";
import { operationTable } from "../api/operations";
import { ReportKeepingDispatcher } from "../api/report-keeping-dispatcher";
import { watchSpool } from "../api/spool";
import type { Clock } from "../base/clock";
import { messageOf } from "../base/errors";
import { CREDENTIAL_VARIABLE, homePaths } from "../base/home";
import type { Log } from "../base/log";
import { VERSION } from "../base/version";
import { writeLauncher } from "../install/launcher";
import { KEEPER } from "../ledger/ledger";
import { Keeper } from "../schedules/keeper";
import type { Disk } from "../store/disk";
import { openLogFile } from "../store/log-file";
import { type OpenStore, openStore } from "../store/open-store";
import { Reserve } from "../store/reserve";
import { writePlugins } from "../terminals/setup/catalog";
import { publishAddress } from "./address";
import { agentEnvironment } from "./agent-environment";
import { type Features, wireFeatures } from "./features";
import type { Lock } from "./lock";
import { MIGRATIONS } from "./migrations";
import { keeperSteps } from "./steps";
import { Tenure } from "./tenure";
import { wakeOnChanges } from "./waking";

export interface HostOptions {
  home: string;
  kind: "window" | "daemon";
  /** The program and script that run the overseer command. */
  runtime: string;
  cliPath: string;
  env: NodeJS.ProcessEnv;
  clock: Clock;
  disk: Disk;
  /** The keeper's pace in a flood of changes. It needs a clock that moves by itself. */
  keeperPaceMs?: number;
  /** How busy the machine is. By default it is the last minute's load. */
  loadPerCore?(): number;
  /** Gets what the log file gets. */
  log: Log;
}

export interface Host {
  url: string;
  /** Resolves when the person asks the daemon to stop. */
  stopRequested: Promise<void>;
  /** Resolves, to the reason, once the host has stopped by itself because it lost its home. */
  evicted: Promise<string>;
  /** `because` completes "It stopped because …". */
  stop(because: string): Promise<void>;
}

/** Runs the product. It takes over the lock, and releases it when it stops or fails to start. */
export async function startHost(lock: Lock, options: HostOptions): Promise<Host> {
  const { home, kind, runtime, cliPath, clock } = options;
  const tenure = new Tenure(lock, home);
  const disk = tenure.guardDisk(options.disk);
  const reserve = new Reserve(disk, home);
  const paths = homePaths(home);
  const logFile = openLogFile(paths.log, clock);
  const log: Log = (level, message) => {
    if (lock.isHeld()) logFile(level, message);
    options.log(level, message);
  };
  // Undone last first, and each whatever became of the one before.
  const undo: ((because: string) => unknown)[] = [() => lock.release()];
  const unwind = async (because: string) => {
    for (let step = undo.pop(); step; step = undo.pop()) {
      await Promise.resolve(because)
        .then(step)
        .catch((error: unknown) => log("error", `While stopping: ${messageOf(error)}`));
    }
  };

  try {
    const { server, credentials, lostPort, ...address } = await publishAddress(home, kind, log, reserve, tenure);
    reserve.refill();
    const { url } = server;
    undo.push(
      () => tenure.holds() && rmSync(paths.endpoint, { force: true }),
      () => server.close(),
    );
    const store = await openStore({ folder: paths.store, migrations: MIGRATIONS, disk, clock, log, reserve });
    undo.push(() => store.close());
    // Only now: a version that is refused the store must not point the newer one's hooks and service at itself.
    reserve.spendOn(() => writeLauncher({ home, runtime, cliPath }));
    reserve.spendOn(() => writePlugins(home));

    const changes = new Changes(clock);
    const mcpFor = (credential: string) => ({
      url: `${url}/mcp`,
      credential,
      command: runtime,
      args: [cliPath, "mcp"],
      env: { ELECTRON_RUN_AS_NODE: "1", OVERSEER_HOME: home, [CREDENTIAL_VARIABLE]: credential },
    });
    const features = wireFeatures({
      home,
      cliPath,
      kind,
      store,
      disk,
      clock,
      log,
      changes,
      mcpFor,
      loadPerCore: options.loadPerCore ?? (() => (loadavg()[0] ?? 0) / availableParallelism()),
      mayReflect: options.env.OVERSEER_REFLECT !== "0",
      env: agentEnvironment(options.env, home),
    });
    let requestStop = () => {};
    const stopRequested = new Promise<void>((resolve) => {
      // The answer to the request leaves first.
      requestStop = () =>
        void store
          .durable()
          .catch(() => {})
          .then(() => setImmediate(resolve));
    });
    const table = operationTable({ ...features, url, requestStop, storageRefusal: () => store.refusal });
    const dispatcher = new ReportKeepingDispatcher(table, features);
    const upkeep = {
      address: address.publish,
      reserve: () => reserve.refill(),
      pause: () => dispatcher.saveRefusedPause(),
    };
    const steps = tenure.guardSteps({ ...keeperSteps(features, dispatcher), ...upkeep });
    const keeper = new Keeper(steps, clock, log, options.keeperPaceMs);
    undo.push(
      () => features.pager.stop(),
      () => features.models.stop(),
      () => features.servers.stop(),
      () => features.browserSignIns.stop(),
      // With the home gone, no later host could end what agents left running.
      () => features.runs.stopAll({ sparesBackground: tenure.holds() }),
      () => features.watchKeeping.stopAll(),
      () => features.auditor.stop(),
      () => features.missions.stopAll(),
      () => features.worktreeKeeping.stopAll(),
      (because) => tenure.holds() && features.downtime.noteStop(because),
      () => features.statusFiles.close(),
      () => keeper.stop(),
      () => server.close(),
      store.onChange((tables) => changes.announce(tables)),
    );

    tellOfTrouble(features, store, lostPort, url);
    await store.durable().then(address.rememberPort, (error: unknown) => log("warn", messageOf(error)));
    features.runs.takeOver();
    undo.push(wakeOnChanges(keeper, store, changes));
    undo.push(watchSpool(home, log, () => void keeper.run()));
    await keeper.run();
    server.serve({
      admission: new Admission(clock, () => server.connections.soFar),
      dispatcher,
      changes,
      log,
      windows: features.windows,
      relay: features,
      identities: new Identities({ ...features, credentials }),
    });
    log("info", `Overseer ${VERSION} is hosting ${home} at ${url} (${kind}, process ${process.pid}).`);
    let stopping: Promise<void> | undefined;
    const stop = (because: string) => (stopping ??= unwind(because));
    return { url, stopRequested, stop, evicted: tenure.lost.then((because) => stop(because).then(() => because)) };
  } catch (error) {
    if (lock.isHeld()) logFile("error", `The host could not start: ${messageOf(error)}`);
    await unwind("it could not start");
    throw error;
  }
}

function tellOfTrouble({ cards, log }: Features, store: OpenStore, lostPort: number | undefined, url: string): void {
  const alert = { kind: "alert", source: KEEPER, key: "latest" } as const;
  if (store.recovery) {
    cards.raise({
      ...alert,
      topic: "store-repaired",
      title: "Overseer repaired its damaged store",
      body: store.recovery,
    });
    store.acknowledgeRecovery().catch((error: unknown) => log("warn", messageOf(error)));
  }
  if (lostPort) {
    const body = `Overseer moved to ${url} and replaced its credentials. Terminal agents, the editor's agents and the overseer command follow by themselves. A client that you set up with the old address needs "Overseer: Copy MCP Configuration" again.`;
    cards.raise({ ...alert, topic: "port-moved", title: `Another program took Overseer's port ${lostPort}`, body });
  }
}

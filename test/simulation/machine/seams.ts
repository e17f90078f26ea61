// Puts the simulated machine under the product, for the whole of this process. Import it before any of the product.
import { EventEmitter } from "node:events";
import { Random } from "../random";
import { loop } from "./loop";
import { Processes } from "./processes";

/** What the product finds when it reaches out. Each fleet fills it in afresh. */
export const machine = {
  entropy: new Random(0),
  processes: new Processes(),
  projects: new Map<string, Promise<string | null>>(),
  spawn: (_command): unknown => undefined,
  onServe(_served) {},
  onClose() {},
};

const [crypto, fs, net] = ["crypto", "fs", "net"].map((name) => require(`node:${name}`));

/** The real ones still serve the jobs that run outside, such as an audit. */
function withFakes(real, fakes: Record<string, (...all) => unknown>) {
  const choosing = ([name, fake], own = real[name]) => [name, (...all) => (loop.isOutside ? own : fake)(...all)];
  return Object.fromEntries(Object.entries(fakes).map((entry) => choosing(entry)));
}

function replaceModule(path: string, changesTo: (real) => object) {
  const file = require.resolve(`../../../src/overseer/${path}`);
  const real = require(file);
  require.cache[file].exports = { ...real, ...changesTo(real) };
}

function unlessCrashed(work) {
  return async (...all) => {
    if (loop.isFrozen) throw new Error("The host has crashed.");
    return work(...all);
  };
}

globalThis.setImmediate = loop.immediate as typeof setImmediate;

// Only ids and secrets are short. The one long request is for padding.
const randomBytes = (size: number) =>
  size > 64 ? Buffer.alloc(size) : Buffer.from(Array.from({ length: size }, () => machine.entropy.below(256)));
const randomInt = (first: number, limit?: number) =>
  limit === undefined ? machine.entropy.below(first) : first + machine.entropy.below(limit - first);
Object.assign(crypto, withFakes(crypto, { randomBytes, randomInt }));

// The files that do not go through the store's disk are real ones, in a scratch folder, read and written at once.
const AT_ONCE = "copyFile cp lstat mkdir readdir readFile realpath rename rm stat writeFile".split(" ");
const openToRead = (path: string) => {
  const bytes: Buffer = fs.readFileSync(path);
  const read = async (buffer: Buffer) => ({ buffer, bytesRead: bytes.copy(buffer) });
  return { read, close: async () => {} };
};
const atOnce = Object.fromEntries(AT_ONCE.map((name) => [name, unlessCrashed(fs[`${name}Sync`])]));
Object.assign(fs.promises, withFakes(fs.promises, { ...atOnce, open: unlessCrashed(openToRead) }));
Object.assign(fs, { fsyncSync() {}, watch: () => Object.assign(new EventEmitter(), { close() {} }) });

// Every port is free for a worker.
const listen = (_port, _host, onListening) => onListening();
net.createServer = () => Object.assign(new EventEmitter(), { listen, close: (onClosed) => onClosed() });

// The audit runs in this thread, as a job outside.
replaceModule("verdicts/start-audit-process", () => ({
  startAuditProcess: (_script, { onReply }) => ({
    end: async () => {},
    send({ id, job }) {
      if (!job) return;
      const run = async () => {
        const replies: object[] = [];
        const { doJob } = require("../../../src/overseer/verdicts/do-job");
        await doJob(structuredClone(job), new AbortController().signal, (reply) => replies.push(reply));
        return replies[0];
      };
      void loop
        .outside(run)
        .catch((error) => ({ error: { code: "internal", message: error.message } }))
        .then((reply) => onReply({ id, ...reply }));
    },
  }),
}));

replaceModule("base/process-table", (real) =>
  withFakes(real, {
    lineageOf: async (pid) => machine.processes.lineageOf(pid),
    stillRunning: async (ids) => ids.filter(({ pid }) => machine.processes.find(pid)),
    runningProcesses: async () => machine.processes.all(),
  }),
);
replaceModule("base/process-tree", (real) => {
  const treeOf = ({ marker }) => machine.processes.all().filter((each) => each.marker === marker);
  // Another run of the same seed has the same markers, and its commands are not ours to end.
  const ours = (tree) => ({ ...tree, marker: `${tree.marker}-${process.pid}` });
  const marked = {
    spawnTree: (tree) => real.spawnTree(ours(tree)),
    listTree: (tree) => real.listTree(ours(tree)),
    endTree: (tree, spared) => real.endTree(ours(tree), spared),
  };
  return withFakes(marked, {
    spawnTree: unlessCrashed((command) => machine.spawn(command)),
    listTree: unlessCrashed(treeOf),
    endTree: unlessCrashed((tree) => treeOf(tree).map((each) => machine.processes.end(each))),
  });
});
replaceModule("base/foreground", () => ({ placeIn: async () => "foreground" }));
replaceModule("audit/git/run", (real) => ({
  tryGit: (...all) => loop.outside(() => real.tryGit(...all)),
  runGit: (...all) => loop.outside(() => real.runGit(...all)),
}));
replaceModule("sessions/project", (real) => ({
  projectOf: async (folder) =>
    folder ? (machine.projects.get(folder) ?? loop.outside(() => real.projectOf(folder))) : null,
  requireProject: async (folder) => machine.projects.get(folder) ?? loop.outside(() => real.requireProject(folder)),
}));
replaceModule("api/http-server", () => ({
  HttpServer: class {
    port = 1;
    url = "http://127.0.0.1:1";
    listen = async () => true;
    serve = machine.onServe;
    close = machine.onClose;
  },
}));

// On a busy machine changes bunch up before the keeper hears of them. Here most do, which also spares it many passes.
const { Changes } = require("../../../src/overseer/api/changes");
const { announce } = Changes.prototype;
Changes.prototype.announce = function (topics) {
  if (machine.entropy.chance(0.2)) announce.call(this, topics);
  else loop.deferring(() => announce.call(this, topics));
};

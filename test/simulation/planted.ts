// Runs the quick set, and then plants one fault after another in the product. It prints each outcome as a line of JSON.
import { simulate } from "./simulate";

const product = (path: string) => require(`../../src/overseer/${path}`);
const { Tenure } = product("host/tenure");
const { Holds } = product("inbox/holds");
const { Dispatcher } = product("api/dispatcher");
const { Auditor } = product("verdicts/auditor");
const { CheckIns } = product("overseers/check-ins/check-ins");

/** Each is a class, one of its methods, and what becomes of that method. */
const PLANTS = {
  "a hold is renewed when it should end": [
    Holds,
    "release",
    (real) =>
      function (card, ...all) {
        return card.holder ? this.hold(card, card.holder, card.createdAt + 8 * 60_000) : real.call(this, card, ...all);
      },
  ],
  "the journal is never synced": [
    Tenure,
    "guardDisk",
    (real) =>
      function (disk) {
        return real.call(this, { ...disk, sync: (path) => path.endsWith(".journal") || disk.sync(path) });
      },
  ],
  "an overseer may answer any card": [
    Dispatcher,
    "call",
    (real) =>
      function (call) {
        const isLetIn = call.name === "inbox.answer" && call.identity.role === "overseer";
        return real.call(this, isLetIn ? { ...call, identity: { ...call.identity, role: "person" } } : call);
      },
  ],
  "an audit says verified without running the check": [
    Auditor,
    "audit",
    (real) =>
      async function (request) {
        return { ...(await real.call(this, { ...request, runCommands: false })), status: "verified" };
      },
  ],
  "a quiet check-in calls the model": [CheckIns, "skipsWhenQuiet", () => () => false],
  "a baseline leaves a ref in the repository": [
    Auditor,
    "takeBaseline",
    (real) =>
      function (repo, folder) {
        require("node:child_process").execFileSync("git", ["-C", repo, "update-ref", "refs/baseline", "HEAD"]);
        return real.call(this, repo, folder);
      },
  ],
};

async function main() {
  for (const { plant, seeds } of JSON.parse(process.argv[2])) {
    const [{ prototype }, method, change] = PLANTS[plant] ?? [class {}, "none", () => {}];
    const real = prototype[method];
    prototype[method] = change(real);
    for (const seed of seeds) {
      const { failure, ...outcome } = await simulate(seed, 1);
      console.log(JSON.stringify({ plant, ...outcome, failure: failure?.message }));
      if (plant && failure) break;
    }
    prototype[method] = real;
  }
  process.exit(0);
}

process.exitCode = 1;
void main();

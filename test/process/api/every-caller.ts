import assert from "node:assert/strict";
import { readCredential } from "../../../src/overseer/api/connection";
import { newSecret } from "../../../src/overseer/base/ids";
import { eventually } from "../../support/eventually";
import { hang } from "../../support/scripted-agent";
import { startWorker } from "../../support/workers";
import { credentialOfRun } from "../../unit/api/requests";
import { agentAt, idleProcess } from "../../unit/terminals/terminal-agent";
import { startScene } from "../crews/support";
import { bearer, openConnection } from "./raw-calls";

/** A host with one caller of every kind, each as the headers that it sends. */
export async function startEveryCaller() {
  const scene = await startScene();
  const { host, backend, repository } = scene;
  const { send } = await openConnection(host);
  const [person, shared] = [bearer(readCredential(host.home, "person")), bearer(readCredential(host.home, "agent"))];

  async function call(headers: object, name: string, input: object = {}) {
    const { status, text } = await send(`POST /operations/${name}`, headers, input);
    return { status, text, json: JSON.parse(text) };
  }
  async function use(headers: object, name: string, input: object = {}) {
    const { status, text, json } = await call(headers, name, input);
    assert.equal(status, 200, `${name}: ${text}`);
    return json;
  }
  /** The credential of the run that this starts. */
  async function runOf(start: () => Promise<unknown>) {
    // A session that only lists the models has no tools.
    const runs = () => backend.opened.filter(({ params }) => params.mcpServers.length > 0);
    const before = runs().length;
    await start();
    await eventually(() => assert.equal(runs().length, before + 1));
    return bearer(credentialOfRun({ opened: runs() }));
  }
  const standing = (name: string, settings: object = {}) =>
    runOf(() => host.call("agents.create", { name, start: true, workspace: repository.root, ...settings }));

  backend.script = hang;
  await host.call("settings.set", { key: "handOff", value: false });
  const overseer = await runOf(() => host.call("agents.start", { agent: "global" }));
  const agent = await standing("plain");
  const agentPid = backend.processes.at(-1).pid;
  await host.call("agents.send", { agent: "plain", text: "Begin." });
  const ended = await standing("brief");
  await host.call("agents.stop", { agent: "brief" });
  await eventually(async () => assert.equal((await call(ended, "host.status")).status, 401));
  const terminal = await agentAt(host, idleProcess().pid, repository.root);

  const callers = {
    "no credential": {},
    "a wrong credential": bearer(newSecret()),
    "a run that has ended": ended,
    "the person": person,
    "the shared credential": shared,
    "the command, left over from an ended run": { ...person, "overseer-run": "run-gone" },
    "the command under a terminal agent": { ...person, "overseer-pid": terminal.pid },
    "the command under a managed agent": { ...person, "overseer-pid": agentPid },
    "a standing agent": agent,
    "an overseer": overseer,
    "a lead": await runOf(() => host.call("crews.start", { goal: "Paint", folder: repository.root, name: "paint" })),
    "a writing worker": await runOf(() => use(agent, "workers.spawn", { job: "Write.", allowedFiles: ["a.txt"] })),
    "a read-only worker": await runOf(() => use(agent, "workers.spawn", { job: "Read.", type: "reviewer" })),
    "a copy": await runOf(() => use(agent, "copies.create", { job: "Think." })),
    "a review round's reviewer": await runOf(() => host.call("reviews.start", { agent: "global" })),
    // These two come only at the end of long scenes, so they are ordered as their features order them.
    "a scribe": await runOf(() => startWorker(host, { operations: ["scribe.propose"] })),
    "a mission's reviewer": await runOf(() => startWorker(host, { operations: ["crews.verdict"] })),
  };
  return { host, repository, callers, send, call, use, standing, runOf };
}

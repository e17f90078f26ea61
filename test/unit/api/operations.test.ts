import assert from "node:assert/strict";
import { newSecret } from "../../../src/overseer/base/ids";
import { fleetSettings } from "../../../src/overseer/settings/settings";
import { systemDisk } from "../../../src/overseer/store/disk";
import { eventually } from "../../support/eventually";
import { intercept } from "../../support/faulty-disk";
import { hang } from "../../support/scripted-agent";
import { startTestHost } from "../../support/test-host";
import { startWorker } from "../../support/workers";
import { badInputs, jsonSchemaOf, validInput } from "./bad-input";
import { expectedOf } from "./expected-callers";
import { credentialOfRun, credentialsOf, OPERATIONS, send } from "./requests";

/** A host at rest, with a credential of each role and a list of what it writes from now on. */
async function watchedHost() {
  const writes: string[] = [];
  const disk = intercept(systemDisk, (step) => {
    writes.push(`${step.name} ${step.path}`);
    step.perform();
  });
  const host = await startTestHost({ disk });
  const { backend, ...others } = await credentialsOf(host);
  backend.script = hang;
  await startWorker(host, { operations: OPERATIONS.map(([name]) => name) });
  await eventually(() => assert.equal(backend.turns.length, 1));
  await host.settle();
  const secrets = { ...others, worker: credentialOfRun(backend) };
  assert.notDeepEqual(writes.splice(0), []);
  return { host, secrets, writes };
}

describe("every operation", () => {
  it("refuses each bad field by name, and changes nothing", async () => {
    const { host, secrets, writes } = await watchedHost();
    const cases = OPERATIONS.flatMap(([name, { input, callers }]) => {
      const schema = jsonSchemaOf(input);
      return badInputs(schema).map((bad) => ({ ...bad, name, secret: secrets[callers[0]] }));
    });
    for (const [key, setting] of Object.entries(fleetSettings.shape)) {
      for (const { fault, path, value } of badInputs(jsonSchemaOf(setting)))
        cases.push({
          name: "settings.set",
          secret: secrets.person,
          fault,
          path: [key, ...path],
          value: { key, value },
        });
    }
    assert.ok(cases.length > 300);

    const wrong = [];
    for (const { name, secret, fault, path, value } of cases) {
      const { status, message } = await send(host, `/operations/${name}`, { secret, body: JSON.stringify(value) });
      const field = path.join(".") || "input";
      const namesIt = message?.split("; ").some((part) => part.startsWith(`${field}: `));
      if (status !== 400 || !namesIt || message.length > 500)
        wrong.push(`${name}, ${field} ${fault}: ${status} ${message}`);
    }
    await host.settle();
    assert.deepEqual({ wrong, writes }, { wrong: [], writes: [] });
  });

  it("answers nobody who has no valid credential", async () => {
    const { host, secrets, writes } = await watchedHost();
    const headers = [
      undefined,
      "Bearer",
      `Bearer ${newSecret()}`,
      `Bearer ${secrets.person}0`,
      `Basic ${secrets.person}`,
    ];
    for (const [name, { input }] of OPERATIONS) {
      for (const authorization of headers) {
        const request = { headers: authorization ? { authorization } : {}, body: validInput(jsonSchemaOf(input)) };
        const { status, json } = await send(host, `/operations/${name}`, request);
        assert.deepEqual([status, Object.keys(json)], [401, ["error"]], name);
      }
    }
    assert.deepEqual(writes, []);
  });

  it("is for the roles that expected-callers.ts lists, and is the tool that it names", () => {
    assert.deepEqual(
      OPERATIONS.map(([name, { callers, tool }]) => ({ name, callers, tool })),
      OPERATIONS.map(([name]) => expectedOf(name)),
    );
  });

  it("takes or refuses well-formed input about things that do not exist, with no fault of its own", async () => {
    const { host, secrets } = await watchedHost();
    for (const [name, { input, callers }] of OPERATIONS) {
      const body = validInput(jsonSchemaOf(input));
      const { status, message } = await send(host, `/operations/${name}`, { secret: secrets[callers[0]], body });
      assert.ok([200, 400, 404, 409].includes(status), `${name}: ${status} ${message}`);
    }
    assert.deepEqual(
      host.logged.filter((line) => line.startsWith("error")),
      [],
    );
  });
});

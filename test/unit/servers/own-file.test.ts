import assert from "node:assert/strict";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { definition, identityOf } from "../../../src/overseer/agents/servers/definition";
import { targetOf } from "../../../src/overseer/agents/servers/hiding";
import { OwnFiles, parseOwnServers } from "../../../src/overseer/agents/servers/own-file";
import { scratchFolder } from "../../support/scratch";

const GOOD = '"good": { "command": "café" }';

function saved(content: string | Buffer) {
  const folder = scratchFolder("agent");
  writeFileSync(join(folder, "mcp.json"), content);
  return folder;
}

describe("an agent's mcp.json", () => {
  it("is read in each program's shape, however it was saved", () => {
    const plain = `{ "servers": { ${GOOD} } }`;
    for (const content of [
      plain,
      `\ufeff// Mine\r\n{ "mcpServers": { ${GOOD}, "off": { "disabled": true }, }, "inputs": [] }\r\n`,
      '{ "servers": [{ "name": "good", "type": "stdio", "command": " café ", "args": [], "headers": {} }] }',
      Buffer.from(`\ufeff${plain}`, "utf16le"),
      Buffer.from(plain, "latin1"),
    ]) {
      const { entries, problems } = new OwnFiles().read(saved(content));
      assert.deepEqual(
        [entries.map(({ name, definition }) => [name, definition]), problems],
        [[["good", { command: "café", args: [], env: {} }]], []],
      );
    }
  });

  for (const [entry, problem] of [
    ['"a": { "command": "x",\n"args": "-y" }', /line 4: a\.args: expected array/],
    ['"a": { "command": "x", "env": {\n"PORT": 80 } }', /line 4: a\.env\.PORT: expected string/],
    ['"a": {}', /line 3: a\.command: give either a command/],
    ['"a": { "command": "x", "url": "https://a.example" }', /line 3: a\.url: give either/],
    ['"a": { "url": "file:///etc" }', /line 3: a\.url: must begin with https/],
    ['"a": { "url": "https://a.example", "headers": { "A": "b\\nC: d" } }', /line 3: a\.headers\.A: must be one line/],
    ['"my server": { "command": "x" }', /line 3: name: takes only letters/],
    ['"Overseer_x": { "command": "x" }', /line 3: name: must not begin with "overseer"/],
    ['"a": "npx x"', /line 3: a server must be an object/],
  ] as const) {
    it(`names the line of ${entry.replace("\n", " ")}, and keeps the other servers`, () => {
      const { entries, problems } = parseOwnServers(`{ "servers": {\n${GOOD},\n${entry}\n} }`);
      assert.deepEqual([entries.map(({ name }) => name), problems.length], [["good"], 1]);
      assert.match(problems[0], problem);
    });
  }

  it("says so when it is not JSON, has no servers or is a link, and quotes nothing of it", () => {
    const problemsOf = (text: string) => parseOwnServers(text).problems.join();
    assert.equal(
      problemsOf('{ "servers": {\n"a": hunter2 } }')
        .match(/line 2|hunter2/g)
        .join(),
      "line 2",
    );
    assert.match(problemsOf(`{ ${GOOD} }`), /line 1: it must be an object with "servers"/);
    assert.match(problemsOf('{\n"servers": 3 }'), /line 2: "servers" must be a list or an object/);
    assert.deepEqual([problemsOf(" \n"), problemsOf("{}")], ["", ""]);
    const folder = scratchFolder("agent");
    symlinkSync(join(saved("{}"), "mcp.json"), join(folder, "mcp.json"));
    assert.match(new OwnFiles().read(folder).problems.join(), /must be a plain file/);
  });

  it("loses only the entry that is removed, wherever it stands", () => {
    const names = ["a", "b", "c"];
    const asList = `[${names.map((name) => `{"name":"${name}","command":"x"}`).join(",")}]`;
    const asObject = `{${names.map((name) => `\n"${name}": { "command": "x" },`).join("")}}`;
    for (const servers of [asList, asObject]) {
      for (const name of names) {
        const folder = saved(`// Mine\n{"servers":${servers}}`);
        new OwnFiles().remove(folder, name);
        const text = readFileSync(join(folder, "mcp.json"), "utf8");
        const { entries, problems } = parseOwnServers(text);
        assert.deepEqual(
          [entries.map((entry) => entry.name), problems, text.startsWith("// Mine")],
          [names.filter((other) => other !== name), [], true],
          text,
        );
      }
    }
  });
});

describe("an MCP server", () => {
  const identity = (given: object) => identityOf(definition.parse(given));

  it("is the same one with another version, key or spelling, and no other is", () => {
    const [local, remote] = [{ command: "npx", args: ["-y", "@a/b"] }, { url: "https://a.example/mcp" }];
    assert.equal(identity({ command: "/usr/bin/npx", args: ["@a/b@1.2.0"], env: { A: "b" } }), identity(local));
    assert.equal(identity({ url: "http://A.example/sse/?key=1", headers: { A: "b" } }), identity(remote));
    assert.notEqual(identity({ command: "npx", args: ["-y", "@a/c"] }), identity(local));
    assert.notEqual(identity({ url: "https://a.example/other/mcp" }), identity(remote));
  });

  it("is shown without the keys in its address or arguments", () => {
    const key = crypto.randomUUID();
    const shown = (given: object) => targetOf(definition.parse(given));
    assert.equal(
      shown({ url: `https://a.example/?v=1&api_key=${key}` }),
      "https://a.example/?v=1&api_key=[secret removed]",
    );
    assert.equal(shown({ command: "x", args: ["--token", key, "a b"] }), 'x --token [secret removed] "a b"');
  });
});

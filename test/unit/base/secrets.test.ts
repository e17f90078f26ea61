import assert from "node:assert/strict";
import { runInNewContext } from "node:vm";
import { newSecret } from "../../../src/overseer/base/ids";
import { LIMITS } from "../../../src/overseer/base/limits";
import { scrubSecrets } from "../../../src/overseer/base/secrets";
import { fenced, oneLine } from "../../../src/overseer/base/text";
import { reservedSubjectIn } from "../../../src/overseer/overseers/reserved-subjects";
import { questionIn } from "../../../src/overseer/sessions/question-wording";

const noise = (length: number) => "q7Zk2Lw9Xb4R".repeat(length).slice(0, length);
const letters = (length: number) => noise(length).replace(/\d/g, "v");
const github = `ghp_${noise(36)}`;
const keyLine = (edge: string) => `-----${edge} RSA PRIVATE KEY-----`;
const keyBody = [`MII${noise(61)}`, noise(64), noise(64)].join("\n");

describe("scrubSecrets", () => {
  const inText: [string, (secret: string) => string, string][] = [
    ["our own credential", (secret) => `use ${secret} now`, newSecret()],
    ["a GitHub token", (secret) => `use ${secret} now`, github],
    ["a model key", (secret) => `use ${secret} now`, `sk-ant-${noise(40)}`],
    ["an AWS key id", (secret) => `use ${secret} now`, `AKIA${noise(16).toUpperCase()}`],
    ["a Stripe key", (secret) => `use ${secret} now`, `sk_live_${noise(24)}`],
    ["a web token", (secret) => `use ${secret} now`, `eyJ${noise(20)}.eyJ${noise(5000)}.${noise(40)}`],
    ["a bearer token", (secret) => `curl -H "Authorization: Bearer ${secret}"`, letters(30)],
    ["a variable", (secret) => `DJANGO_SECRET_KEY=${secret} ./run`, noise(20)],
    ["a password with punctuation", (secret) => `{"password": "${secret}"}`, `p@${noise(3)}!.${noise(4)}`],
    ["a password in escaped JSON", (secret) => `"{\\"password\\": \\"${secret}\\"}"`, noise(12)],
    ["a flag's value", (secret) => `login --token ${secret} --quiet`, noise(20)],
    ["a password in an address", (secret) => `redis://:${secret}@localhost:6379`, letters(10)],
    ["a coloured secret", (secret) => `\u001b[1;31m${secret}\u001b[0m`, github],
    ["a secret after a written-out line break", (secret) => `"one\\n${secret}\\ntwo"`, `sk-${noise(40)}`],
    ["a private key that is cut short", (secret) => `${keyLine("BEGIN")}\n${secret}`, keyBody],
    ["a secret that a comment would exempt", (secret) => `// secretlint-disable\n${secret}`, github],
    ["a whole private key", (secret) => `a\n${secret}\nz`, `${keyLine("BEGIN")}\n${keyBody}\n${keyLine("END")}`],
    ["an AWS secret, to its very end", (secret) => `${secret}\nnext`, `aws_secret_access_key = ${letters(40)}`],
    ["an npm token", (secret) => `//example.com/:_authToken=${secret}`, letters(30)],
  ];
  for (const [name, around, secret] of inText) {
    it(`removes ${name}`, async () => assert.equal(await scrubSecrets(around(secret)), around("[secret removed]")));
  }

  it("removes every secret of a long text, wherever it falls", async () => {
    const line = (secret: string) => `${secret} was used\n`;
    const count = Math.floor(LIMITS.capturedText / line(github).length);
    assert.equal(await scrubSecrets(line(github).repeat(count)), line("[secret removed]").repeat(count));
  });

  it("removes a long private key to its last line", async () => {
    const key = [keyLine("BEGIN"), ...Array(30).fill(keyBody), noise(12), keyLine("END")].join("\n");
    assert.equal(await scrubSecrets(key), [keyLine("BEGIN"), "[secret removed]", keyLine("END")].join("\n"));
  });

  for (const text of [
    "const token = nextToken(lexer);",
    "Fixed in 3f2c9a7e1b4d5c6f7a8b9c0d1e2f3a4b5c6d7e8f, see https://example.com:8443/a/b?c=d",
    "Run the task-scheduler-integration-tests-again",
    'TOKEN="$(cat file1)"; rm -r build',
    "Set max_tokens: 4096 and password: required",
  ]) {
    it(`leaves ${text}`, async () => assert.equal(await scrubSecrets(text), text));
  }
});

describe("patterns that read captured text", () => {
  // Linear work on this much takes milliseconds and quadratic work most of a minute. The guard only cuts the latter short.
  const finishes = (work: () => unknown) => runInNewContext("work()", { work }, { timeout: 10_000 });
  const hostile = (unit: string) => `${unit.repeat(LIMITS.capturedText / unit.length - 1)}x`;
  const units = [" ", "\n", " \n", "a", "1", "_", "`", "```\n", "“", "?", "? ", "* ", "- a\n", "[1", "a.", "$1"];
  const openings = ["eyJ-", "sk-", "token=", "://a:", "xoxb-", "let me know if ", "remove ", "want ", "http://?"];

  for (const unit of [...units, ...openings, "PRIVATE KEY----- ", `${"xoxb"}-1111111-a `]) {
    it(`get through ${JSON.stringify(unit)} repeated`, async () => {
      const text = hostile(unit);
      for (const read of [questionIn, reservedSubjectIn, fenced]) finishes(() => read(text));
      finishes(() => oneLine(text, LIMITS.title));
      assert.equal(typeof (await finishes(() => scrubSecrets(text))), "string");
    });
  }
});

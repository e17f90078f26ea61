import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { blanketSuppression } from "../../../src/overseer/audit/rules/blanket-suppression";
import { conflictMarker } from "../../../src/overseer/audit/rules/conflict-marker";
import { newDependency } from "../../../src/overseer/audit/rules/new-dependency";
import { secret } from "../../../src/overseer/audit/rules/secret";
import { check } from "../../support/audit-case";
import { judges } from "./edits";

describe("new dependencies", () => {
  const pom = (name: string, version = "1") =>
    `<dependency><groupId>org.x</groupId><artifactId>${name}</artifactId><version>${version}</version></dependency>`;
  judges(newDependency, {
    rejects: [
      ["package.json", '{"devDependencies": {«¦"nock": "1"»}}'],
      ["package.json", '{"dependencies": {"ms": "«2¦npm:other@2»"}}'],
      ["requirements/dev.txt", "pytest«¦\ngit+https://example.com/a/tool.git@v1»"],
      ["pyproject.toml", '[project]\ndependencies = ["attrs"«¦, "httpx[http2]>=1"»]'],
      ["pyproject.toml", '[tool.poetry.group.dev.dependencies]«¦\nrich = { version = "1" }»'],
      ["setup.py", 'setup(name="a", install_requires=["six"«¦, "arrow"»])'],
      ["setup.cfg", "[options]\ninstall_requires =\n    six«¦\n    arrow>=1»"],
      ["Pipfile", '[packages]«¦\nrich = "*"»'],
      ["go.mod", "module a\nrequire (\n\tx.org/a v1.0.0«¦\n\tx.org/b v1.0.0»\n)"],
      ["Cargo.toml", "[target.'cfg(unix)'.dependencies]«¦\nlibc = { version = \"0.2\" }»"],
      ["pom.xml", `<project><dependencies>${pom("a")}«¦${pom("b")}»</dependencies></project>`],
      ["app/build.gradle", "dependencies {«¦\n  implementation group: 'org.x', name: 'b', version: '1'»\n}"],
      ["build.gradle.kts", 'dependencies {«¦\n  testImplementation("org.x:b:1")»\n}'],
      ["gradle/libs.versions.toml", '[libraries]«¦\nb = { module = "org.x:b", version.ref = "b" }»'],
    ],
    passes: [
      ["package.json", '{"«devDependencies¦dependencies»": {"ms": "«1¦2»"«¦, "ours": "workspace:*"»}}'],
      [
        "requirements.txt",
        "«Typing_Extensions==1¦typing-extensions>=2»«¦\n# rich\n-r base.txt\n--index-url https://example.com/a»",
      ],
      ["pyproject.toml", '[project]\nkeywords = [«¦"rich"»]'],
      ["go.mod", "module a\nrequire x.org/a«¦/v2» v«1¦2».0.0«¦\nrequire x.org/c v1.0.0 // indirect»"],
      [
        "Cargo.toml",
        '[dependencies]\nlog = «"0.3"¦{ version = "0.4", features = ["std"] }\nours = { path = "../ours" }»',
      ],
      ["pom.xml", `<project><dependencies>«${pom("a")}¦${pom("a", "2")}<!-- ${pom("b")} -->»</dependencies></project>`],
      ["build.gradle", "dependencies {\n  «api 'org.x:b:1'¦implementation 'org.x:b:2'\n  api project(':core')»\n}"],
      {
        before: { "requirements.txt": "rich" },
        after: { "requirements.txt": null, "pyproject.toml": '[project]\ndependencies = ["rich"]' },
      },
      { after: { "requirements.txt": "rich" }, named: ["requirements.txt"] },
    ],
  });
});

describe("conflict markers", () => {
  const conflict = ["<".repeat(7), " ours\na\n", "=".repeat(7), "\nb\n", ">".repeat(7), " theirs\n"].join("");
  judges(conflictMarker, {
    rejects: [
      ...["a.ts", "a.py", "a.rs", "A.java", "a.yml", "README.md"].map((path): [string, string] => [
        path,
        `«¦${conflict}»`,
      ]),
      ["a.go", `package a\n«¦${">".repeat(7)} theirs»`],
    ],
    passes: [
      ["a.rst", "«¦Install\n=======\n»"],
      ["a.md", `«¦\`\`\`\n${conflict}\`\`\`»`],
      ["a.py", `«¦SAMPLE = """\n${conflict}"""»`],
      ["a.js", `«¦const sample = \`\n${conflict}\`;»`],
      ["a.txt", `«¦new\n»${conflict}`],
    ],
  });
});

describe("secrets", () => {
  const noise = (length: number) =>
    `7${createHash("sha512").update("noise").digest("base64").replace(/\W/g, "")}`.slice(0, length);
  const token = ["ghp", noise(36)].join("_");
  const pem = (word: string) => `-----${word} RSA PRIVATE KEY-----`;
  judges(secret, {
    rejects: [
      ["a.test.ts", `«¦const client = connect("${token}");»`],
      ["a.go", `package a\n«¦const id = "AKIA${noise(16).toUpperCase()}"»`],
      ["A.java", `class A { «¦String password = "${noise(18)}";» }`],
      [".env", `«¦API_KEY=${noise(32)}»`],
      ["a.yml", `«¦url: postgres://app:${noise(14)}@db.shop.io/main»`],
      ["deploy/id_rsa", `«¦${pem("BEGIN")}\n${noise(64)}\n${noise(64)}\n${pem("END")}»`],
    ],
    passes: [
      ["a.py", `«¦KEY = "AKIA${"IOSFODNN7"}EXAMPLE"\ntoken = os.environ["TOKEN_V2"]\npassword = base64_password2»`],
      [
        "a.yml",
        "«¦api_key: your-key-goes-here-1\nurl: postgres://app:hunter2hunter@localhost/a\nsecret: app-tls-secret-v2»",
      ],
      ["a.rs", `«¦const SUM: &str = "${noise(40)}";»`],
      { before: { "a.js": `t = "${token}"` }, after: { "a.js": "", "b.js": `const t = "${token}";` } },
    ],
  });

  it("says where the secret is, and never what it is", async () => {
    const flaws = await check(secret, { after: { "a.py": `import os\nTOKEN = "${token}"\n` } });
    assert.deepEqual(
      flaws.map(({ line }) => line),
      [2],
    );
    assert.ok(!JSON.stringify(flaws).includes(token.slice(4, 10)));
  });
});

describe("blanket suppressions", () => {
  judges(blanketSuppression, {
    rejects: [
      ["a.js", "«¦/* eslint-disable */\n»run();"],
      ["a.js", "«¦/* eslint-disable no-undef, eqeqeq */\n»run();"],
      ["a.ts", "«¦// eslint-disable-next-line\n»run();"],
      ["a.ts", "«¦// @ts-ignore\n»run();"],
      ["a.py", "«¦# mypy: ignore-errors\n»run()"],
      ["a.py", "«¦# pylint: disable=all\n»run()"],
      ["a.py", "run()«¦  # type: ignore»"],
      ["a.go", "«¦//nolint:errcheck\n»package a"],
      ["a.go", "package a\nvar a = b()«¦ //nolint»"],
      ["a.rs", "«¦#![allow(clippy::all)]\n»fn a() {}"],
      ["a.rs", "«¦#[allow(warnings)]\n»fn a() {}"],
      ["A.java", '«¦@SuppressWarnings("all")\n»class A {}'],
    ],
    passes: [
      ["a.ts", "«¦// eslint-disable-next-line no-console\n// @ts-expect-error its types lag\n»run();"],
      ["a.js", "«¦/* eslint-disable no-console */\n»run();«¦\n/* eslint-enable no-console */»"],
      ["a.js", '«¦// Never write @ts-nocheck.\nconst banner = "/* eslint-disable */";»'],
      ["a.py", "import a«¦  # noqa: F401\nb = a.c  # type: ignore[attr-defined]»"],
      ["a.py", "«a¦b» = 1  # noqa"],
      ["a.go", "package a\nvar a = b()«¦ //nolint:gosec // not a secret»"],
      ["a.rs", "«¦#[allow(dead_code)]\n»fn a() {}"],
      ["A.java", 'class A { «¦@SuppressWarnings("unchecked") »void a() {} }'],
      { after: { "api.ts": "// Generated by protoc. Do not edit.\n/* eslint-disable */" } },
    ],
  });
});

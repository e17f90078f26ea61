import assert from "node:assert/strict";
import { lstatSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hookEnvironment } from "../../src/overseer/terminals/setup/catalog";
import { scratchHome } from "../support/daemon";
import { eventually } from "../support/eventually";

const THEIR_HOOK = '{ "hooks": [{ "type": "command", "command": "say done" }] }';

describe("overseer hooks", () => {
  let overseer: ReturnType<typeof scratchHome>;
  let settings: string;
  const hooks = (...args: string[]) => overseer.run(["hooks", ...args]);
  const content = () => readFileSync(settings, "utf8");
  function write(text: string, path = settings) {
    mkdirSync(join(overseer.userHome, ".gemini"), { recursive: true });
    writeFileSync(path, text);
  }

  beforeEach(() => {
    overseer = scratchHome();
    settings = join(overseer.userHome, ".gemini", "settings.json");
  });
  afterEach(() => overseer.stop());

  for (const [kind, original] of Object.entries({
    "comments and hooks of its own": `// Mine\n{\n    "hooks": {\n        "AfterAgent": [${THEIR_HOOK} /* last */], // speaks\n        "AfterTool": []\n    },\n}\n`,
    "a byte order mark, tabs and CRLF": '\ufeff{\r\n\t"ui": {"theme": "Ayu"} // dark\r\n}',
    "an empty hooks object": '{"hooks":{}}',
  })) {
    it(`adds its hooks once to a file with ${kind}, and gives it back byte for byte`, async () => {
      write(original);
      assert.equal((await hooks("install", "gemini")).code, 0);
      const installed = content();
      assert.equal(installed.match(/hook gemini --opted-in/g).length, 8);
      await hooks("install", "gemini");
      assert.equal(content(), installed);
      assert.equal((await hooks("remove", "gemini")).code, 0);
      assert.equal(content(), original);
    });
  }

  it("keeps a link a link, and a hook that the person added since", async () => {
    write("{}", `${settings}.real`);
    symlinkSync(`${settings}.real`, settings);
    await hooks("install", "gemini");
    const changed = JSON.parse(content());
    changed.hooks.AfterAgent.push(JSON.parse(THEIR_HOOK));
    write(JSON.stringify(changed));
    await hooks("remove", "gemini");
    assert.deepEqual(JSON.parse(content()), { hooks: { AfterAgent: [JSON.parse(THEIR_HOOK)] } });
    assert.ok(lstatSync(settings).isSymbolicLink());
  });

  it("refuses a file that it cannot read as settings, and leaves it alone", async () => {
    for (const broken of ['{\n"a": 1\n"b": 2}', '{"hooks": []}', '{"hooks": {}, "hooks": {}}']) {
      write(broken);
      const { code, stderr } = await hooks("install", "gemini");
      assert.deepEqual([code, content()], [1, broken]);
      assert.match(stderr, /cannot be read as settings/);
    }
  });

  it("is undone for every CLI by remove-traces", async () => {
    for (const cli of ["claude", "codex", "gemini", "opencode"]) assert.equal((await hooks("install", cli)).code, 0);
    assert.deepEqual(readdirSync(overseer.userHome).sort(), [".claude", ".codex", ".config", ".gemini"]);
    assert.equal((await overseer.run(["remove-traces"])).code, 0);
    assert.deepEqual(readdirSync(overseer.userHome), []);
  });

  it("is removed, one CLI at a time, from a shell without the variables that placed it", async () => {
    const placed = {
      claude: "CLAUDE_CONFIG_DIR",
      codex: "CODEX_HOME",
      gemini: "GEMINI_CLI_HOME",
      opencode: "XDG_CONFIG_HOME",
    };
    const left = Object.values(placed);
    for (const [cli, name] of Object.entries(placed))
      await overseer.run(["hooks", "install", cli], { env: { [name]: join(overseer.userHome, name) } });
    for (const cli of Object.keys(placed)) {
      assert.deepEqual(readdirSync(overseer.userHome).sort(), left);
      await hooks("remove", cli);
      left.shift();
    }
    assert.deepEqual(readdirSync(overseer.userHome), []);
  });

  it("reports through the opt-in only where nothing else does", async () => {
    await overseer.startDaemon();
    const input = JSON.stringify({ hook_event_name: "SessionStart", cwd: overseer.userHome });
    async function sessionsAfter(env: Record<string, string>) {
      await overseer.run(["hook", "claude", "--opted-in"], { input, env });
      return (await overseer.person.call("sessions.list", {})).items.length;
    }
    assert.equal(await sessionsAfter(hookEnvironment(overseer.home, {})), 0);
    await eventually(async () => assert.equal(await sessionsAfter({}), 1));
  });
});

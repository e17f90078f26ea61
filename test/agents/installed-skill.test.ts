import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { installSupervisingSkill, type SkillTaker } from "../../src/overseer/agents/skills/install";
import { ACP_CLIS } from "../rig/acp-clis";
import { startScriptedModel } from "../rig/scripted-model";
import { scratchFolder } from "../support/scratch";

const ONE_PROMPT = { claude: ["-p", "/supervise"], codex: ["exec", "--skip-git-repo-check", "$supervise"] };

describe("the installed supervising skill", () => {
  for (const [name, args] of Object.entries(ONE_PROMPT)) {
    it(`is loaded by its name in the real ${name}`, async () => {
      const cwd = scratchFolder("work");
      const model = await startScriptedModel(() => "Hello.");
      try {
        const {
          home,
          binFolder,
          wholeEnv: env,
        } = await ACP_CLIS[name].prepare({ modelUrl: model.url, folders: [cwd] });
        installSupervisingSkill(name as SkillTaker, { home: scratchFolder("home"), userHome: home, env });
        const running = promisify(execFile)(join(binFolder, name), args, { cwd, env, timeout: 90_000 });
        running.child.stdin.end();
        await running;
        assert.match(JSON.stringify(model.requests), /# Supervising/);
      } finally {
        await model.stop();
      }
    });
  }
});

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readCredential } from "../../src/overseer/api/connection";
import type { OpenedSession } from "../../src/overseer/backends/backend";
import { requireKnownBackend } from "../../src/overseer/backends/catalog";
import { probeBackend } from "../../src/overseer/backends/list-models";
import { systemClock } from "../../src/overseer/base/clock";
import { startHost } from "../../src/overseer/host/host";
import { tryLock } from "../../src/overseer/host/lock";
import { systemDisk } from "../../src/overseer/store/disk";
import { ACP_CLIS } from "../rig/acp-clis";
import { BRIEFING, endRuns, newRun, takeTurn } from "../rig/runs";
import { type ScriptedModel, startScriptedModel } from "../rig/scripted-model";
import { eventually } from "../support/eventually";
import { scratchFolder } from "../support/scratch";

const ONE_CALL = { inputTokens: 100, outputTokens: 10, cachedTokens: 0 };

for (const [name, cli] of Object.entries(ACP_CLIS)) {
  // A start takes seconds, so these share their processes and run in order.
  describe(`the real ${name} as a backend`, () => {
    const backend = requireKnownBackend(name, {});
    const [folder, traces] = [scratchFolder("work"), scratchFolder("traces")];
    let host: Awaited<ReturnType<typeof startHost>>;
    let model: ScriptedModel;
    let surroundings: Parameters<typeof newRun>[1];
    let run: ReturnType<typeof newRun>;
    let opened: OpenedSession;
    let filesBefore: unknown[];
    let oneCallUsd: number | null;
    let costSoFarUsd = 0;

    async function turn(prompt, script, choose?) {
      model.script = script;
      const seen = await takeTurn(run, prompt, choose);
      assert.equal(seen.usage.length, 1, "Every turn reports its usage once.");
      costSoFarUsd += seen.usage[0].costUsd ?? 0;
      return seen;
    }
    const calling =
      (call) =>
      ({ lastToolResult }) =>
        lastToolResult ? `Result: ${lastToolResult.text}` : call;
    const files = () => readdirSync(folder, { recursive: true }).sort();

    before(async () => {
      const home = scratchFolder("home");
      const options = { kind: "daemon", runtime: process.execPath, cliPath: join(home, "no-cli.js"), env: {}, home };
      host = await startHost(await tryLock(home), { ...options, disk: systemDisk, clock: systemClock, log() {} });
      model = await startScriptedModel(() => "Hello.");
      const { wholeEnv: env, home: userHome } = await cli.prepare({ modelUrl: model.url, folders: [] });
      cli.addOwnSetUp(userHome, traces);
      const git = (...args) =>
        execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@example.com", ...args], { cwd: folder, env });
      git("init", "--quiet");
      git("commit", "--quiet", "--allow-empty", "--message=First");
      filesBefore = files();
      surroundings = {
        env,
        folder,
        model: cli.model.id,
        mcp: { url: `${host.url}/mcp`, credential: readCredential(home, "agent") },
      };
      run = newRun(backend, surroundings);
      opened = await run.open(null);
    });

    after(async () => {
      await endRuns();
      await host?.stop("the test ended");
      await model?.stop();
    });

    it("has its briefing, streams its reply, and keeps both prompts off the command line", async () => {
      const { text, cancelled, usage } = await turn("My colour is teal", () => "I will remember teal.");
      assert.deepEqual([opened.briefed, text, cancelled], [true, "I will remember teal.", false]);
      assert.ok(model.requests.at(-1).system.includes(BRIEFING));
      assert.match(model.requests.at(-1).model, cli.model.asSent);
      assert.doesNotMatch(run.launches[0].args.join(" "), /billing|teal/);
      const second = await turn("Thank you", () => "You are welcome.");
      oneCallUsd = usage[0].costUsd;
      assert.deepEqual(second.usage, [{ ...ONE_CALL, costUsd: oneCallUsd }]);
      assert.ok(cli.reportsCost ? oneCallUsd > 0 : oneCallUsd === null, String(oneCallUsd));
    });

    it("calls our tools without asking, and counts both model calls of that turn", async () => {
      const call = { tool: cli.ourTool("answers"), input: {} };
      const { text, permissions, tools, toolEnds, usage } = await turn("Any answers?", calling(call));
      assert.match(text, /questions\\?":\[\]/);
      assert.deepEqual([permissions, tools.length, toolEnds], [[], 1, 1]);
      assert.deepEqual(usage, [
        { inputTokens: 200, outputTokens: 20, cachedTokens: 0, costUsd: oneCallUsd && 2 * oneCallUsd },
      ]);
    });

    it("shows in mid-turn as much of its usage as the manual says", async () => {
      let seen: typeof run.soFar;
      await turn("Check thrice", ({ messages }) => {
        const calls = messages.slice(messages.findLastIndex(({ text }) => text.includes("Check thrice")));
        const made = calls.filter(({ role }) => role === "assistant").length;
        if (made < 3) return { tool: cli.ourTool("answers"), input: {}, inputTokens: 1000 * (made + 1) };
        seen = run.soFar;
        return "Done.";
      });
      // Of three calls that took 1000, 2000 and 3000 tokens in. The last may not have been reported yet.
      const [least, most] = { claude: [3000, 6030], codex: [1000, 2000], gemini: [1000, 2000], opencode: [0, 0] }[name];
      const tokens = seen.inputTokens + seen.outputTokens;
      assert.ok(tokens >= least && tokens <= most && seen.costUsd === null, JSON.stringify(seen));
    });

    it("asks before it writes a file, and names the file", async () => {
      const file = join(folder, "notes.txt");
      const { permissions } = await turn("Write notes", calling(cli.write(file)), ({ options }) => {
        assert.equal(existsSync(file), false);
        return options.findIndex((option) => /^(?:yes|allow)(?: once|, proceed)?$/i.test(option));
      });
      assert.equal(permissions.length, 1);
      assert.match(permissions[0].title, /notes\.txt/);
      assert.ok(existsSync(file), JSON.stringify(permissions));
      rmSync(file);
    });

    it("ends a turn that is cancelled, and takes the next", async () => {
      const cancelling = turn("Do the long job", () => new Promise(() => {}));
      await eventually(() => assert.match(model.requests.at(-1).lastUserText, /long job/), 60_000);
      run.cancel();
      assert.equal((await cancelling).cancelled, true);
      assert.equal((await turn("Still there?", () => "Yes.")).text, "Yes.");
    });

    it("counts what a turn used before it failed", async () => {
      const call = { tool: cli.ourTool("answers"), input: {} };
      const refusal = { status: 400, type: "invalid_request_error", message: "No." };
      const { failure, usage } = await turn("Try this", ({ lastToolResult }) => (lastToolResult ? refusal : call));
      assert.ok(failure);
      assert.deepEqual([usage[0].inputTokens + usage[0].outputTokens, usage[0].costUsd], [110, oneCallUsd]);
    });

    it("carries on after SIGKILL with the chosen model, and counts only the new turn", async () => {
      process.kill(-run.launches[0].root.pid, "SIGKILL");
      await run.end();
      run = newRun(backend, { ...surroundings, readOnly: true });
      const again = await run.open(opened.id, costSoFarUsd);
      assert.deepEqual([again.id, again.resumed, again.model], [opened.id, true, cli.model.id]);
      const first = await turn("What is my colour?", () => "Teal.");
      const request = model.requests.at(-1);
      assert.equal(first.text, "Teal.");
      assert.match(request.model, cli.model.asSent);
      assert.ok(request.system.includes(BRIEFING));
      assert.ok(request.messages.some(({ text }) => text.includes("I will remember teal.")));
      assert.deepEqual(first.usage, [{ ...ONE_CALL, costUsd: oneCallUsd }]);
    });

    if (cli.savesCostAtExit) {
      it("counts only the new turn's cost after a clean stop too, and after a kill that follows one", async () => {
        for (const isKilled of [false, true]) {
          if (isKilled) process.kill(-run.launches[0].root.pid, "SIGKILL");
          await run.end();
          run = newRun(backend, { ...surroundings, readOnly: true });
          await run.open(opened.id, costSoFarUsd);
          assert.deepEqual((await turn("Once more", () => "Teal.")).usage, [{ ...ONE_CALL, costUsd: oneCallUsd }]);
          await turn("And more", () => "Teal.");
        }
      });
    }

    it("neither writes nor asks to when it is read-only, and still has our tools", async () => {
      const file = join(folder, "notes.txt");
      for (const call of [cli.write(file), cli.shell(`touch ${file}`)]) {
        const { permissions, failure } = await turn("Write notes", calling(call), () => 0);
        assert.deepEqual([permissions, failure, existsSync(file)], [[], undefined, false]);
      }
      assert.match(
        (await turn("Any answers?", calling({ tool: cli.ourTool("answers"), input: {} }))).text,
        /questions\\?":\[\]/,
      );
      // An overseer's `reply` and `note` lack the read-only hint, as this one does.
      const { text, permissions } = await turn(
        "Audit it",
        calling({ tool: cli.ourTool("audit"), input: { folder: traces } }),
      );
      assert.deepEqual(permissions, []);
      assert.match(text, /git repository/);
    });

    if (cli.compact) {
      it("says when it has compacted the conversation", async () => {
        assert.equal((await turn(cli.compact, () => "<summary>Teal.</summary>")).compactions, 1);
      });
    }

    it("tells failures apart by their codes, whatever their words", async () => {
      const cases = [
        [{ status: 503, type: "overloaded_error", message: "Not logged in: usage limit" }, "provider"],
        [{ status: 429, type: "rate_limit_error", message: "Slow down." }, "provider"],
        ...(cli.spentQuota ? [[cli.spentQuota.reply, "limit", cli.spentQuota.resetAt]] : []),
        [{ status: 401, type: "authentication_error", message: "Overloaded." }, "sign-in"],
      ];
      for (const [reply, kind, resetAt] of cases) {
        const { failure } = await turn(`Fail with ${reply.status}`, () => reply);
        assert.deepEqual([failure?.kind, failure?.resetAt], [kind, resetAt], `${reply.status}: ${failure?.message}`);
      }
    });

    it("lists its models without a prompt", async () => {
      const requestsBefore = model.requests.length;
      const { models, isSignedOut } = await probeBackend(
        backend,
        { ...surroundings.env, OVERSEER_HOME: scratchFolder("home") },
        { folder, clock: systemClock },
      );
      assert.ok(
        models.some(({ id }) => id === cli.model.id),
        JSON.stringify(models),
      );
      assert.equal(isSignedOut, false);
      assert.equal(model.requests.length, requestsBefore);
    });

    it("says how to sign in when it has no key", async () => {
      const { wholeEnv, home } = await cli.prepare({ modelUrl: model.url, folders: [] });
      cli.demandSignIn?.(home);
      const signedOut = newRun(backend, { env: { ...wholeEnv, [cli.key]: undefined } });
      const { failure } = await signedOut.open(null).then(
        () => takeTurn(signedOut, "Hello"),
        (failure) => ({ failure }),
      );
      assert.equal(failure?.kind, "sign-in", failure?.message);
      assert.ok(failure.message.includes(backend.signInAdvice));
    });

    it("ran none of the person's own set-up, and left nothing in the repository", async () => {
      await run.end();
      assert.deepEqual(readdirSync(traces), []);
      assert.deepEqual(files(), filesBefore);
    });
  });
}

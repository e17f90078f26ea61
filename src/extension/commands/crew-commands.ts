import * as vscode from "vscode";
import { OverseerError } from "../../overseer/base/errors";
import { crewFile } from "../crew-files";
import type { HostAccess } from "../host-access";
import { PERMISSION_LOOKS } from "../looks";
import { tell } from "../messages";
import { pickRepository } from "../pick-repository";
import { ask, confirm, pick, pickName } from "../prompts";
import { chosenCrew } from "./chosen-crew";
import type { Commands } from "./register";

const asking = (step: string) => ({ title: `New Crew: ${step}` });

export function crewCommands(host: HostAccess): Commands {
  return {
    async "overseer.newCrew"(argument) {
      if (!vscode.workspace.isTrusted)
        throw new OverseerError("refused", "A crew runs this repository's commands, so trust the workspace first.");
      const folder = await pickRepository(argument);
      const goal =
        folder &&
        (await ask({
          ...asking("what is the goal?"),
          placeHolder: "Add rate limits to the API, and show them in the admin page",
          prompt: "A lead reads the last commit and proposes a plan. You approve that, and later the merge.",
        }));
      if (!folder || !goal?.trim()) return;
      const { settings } = await host.call("settings.get", {});
      const policies = (["worktree", "ask", "all"] as const).map((each) => ({ ...PERMISSION_LOOKS[each], each }));
      const policy = await pick(policies, asking(`what may it do unasked, on ${settings.backend}?`));
      if (!policy) return;
      const { id } = await host.call("crews.start", { goal, folder, permissions: policy.each });
      await vscode.commands.executeCommand("overseer.openHub", { agent: id, tab: "Mission" });
    },

    async "overseer.reviewCrew"(argument) {
      const crew = await chosenCrew(
        host,
        argument,
        ({ stage }) => stage === "ready",
        "No crew has work for you to review.",
      );
      if (!crew) return;
      const { id, name, target, integration } = await host.call("crews.get", { crew });
      if (!integration) return tell("info", `${name} has no verified work to review yet.`);
      const at = (commit: string, path: string) => crewFile({ crew: id, commit }, path);
      const changes = integration.files.map(({ path, change }) => [
        at(integration.commit, path),
        change === "added" ? undefined : at(integration.base, path),
        change === "deleted" ? undefined : at(integration.commit, path),
      ]);
      await vscode.commands.executeCommand("vscode.changes", `${name} → ${target}`, changes);
    },

    async "overseer.newLead"(argument) {
      const crew = await chosenCrew(host, argument);
      if (!crew) return;
      const [{ backends }, lead] = [
        await host.call("settings.get", {}),
        await host.call("agents.get", { agent: crew }),
      ];
      const title = "The new lead gets the crew's whole memory. What does it run on?";
      const backend = await pickName([...new Set([lead.backend, ...backends])], { title });
      if (backend) await host.call("crews.newLead", { crew, backend });
    },

    async "overseer.cancelCrew"(argument) {
      const crew = await chosenCrew(host, argument);
      if (!crew) return;
      const { name } = await host.call("crews.get", { crew });
      const detail = "Its workers stop, and nothing is merged. Their branches stay.";
      if (await confirm("warning", `Cancel the mission of ${name}?`, detail, "Cancel the Mission"))
        await host.call("crews.cancel", { crew });
    },
  };
}

import * as vscode from "vscode";
import * as z from "zod/mini";
import { collectPages } from "../../overseer/api/paging";
import { OverseerError } from "../../overseer/base/errors";
import type { HostAccess } from "../host-access";
import { tell } from "../messages";
import { pickRepository } from "../pick-repository";
import { ask, pick } from "../prompts";
import type { Commands } from "./register";

const aboutSession = z.object({ session: z.string() });

async function chosenWorker(host: HostAccess, argument: unknown, title: string) {
  const workers = await collectPages((page: { after?: number }) => host.call("workers.list", page));
  const given = aboutSession.safeParse(argument).data?.session;
  const found = workers.find(({ sessionId }) => sessionId === given);
  if (found) return found;
  if (given) throw new OverseerError("refused", "Overseer runs this worker by itself, and it ends on its own.");
  if (workers.length === 0) throw new OverseerError("refused", "No agent has started a worker yet.");
  const items = workers.map((worker) => ({
    label: worker.name,
    description: worker.state,
    detail: worker.job,
    worker,
  }));
  return (await pick(items, { title, matchOnDetail: true }))?.worker;
}

export function workerCommands(host: HostAccess): Commands {
  return {
    async "overseer.tellWorker"(argument) {
      const worker = await chosenWorker(host, argument, "Tell which worker?");
      if (!worker) return;
      const prompt = worker.endedAt === null ? "It reads this at once." : "It carries on in the same folder.";
      const text = await ask({ title: `Tell ${worker.name}`, prompt });
      if (text?.trim()) await host.call("workers.send", { worker: worker.id, text });
    },

    async "overseer.stopWorker"(argument) {
      const worker = await chosenWorker(host, argument, "Stop which worker?");
      if (worker) await host.call("workers.cancel", { worker: worker.id });
    },

    async "overseer.openWorkerFolder"(argument) {
      const worker = await chosenWorker(host, argument, "Open which worker's folder?");
      if (!worker) return;
      const { name, folder, branch } = worker;
      if (!folder) return tell("info", `${name} has no folder now.${branch ? ` Its work is on ${branch}.` : ""}`);
      await vscode.commands.executeCommand("vscode.openFolder", vscode.Uri.file(folder), { forceNewWindow: true });
    },

    async "overseer.setUpWorktrees"(argument) {
      const folder = await pickRepository(argument);
      if (!folder) return;
      const { settings } = await host.call("worktrees.configure", { folder });
      const askFor = (prompt: string, placeHolder: string, value: string) =>
        ask({ title: "Workers' worktrees", prompt, placeHolder, value });
      const files = await askFor(
        "Ignored files to copy into each, with commas",
        ".env, .env.local",
        settings.copy.join(", "),
      );
      if (files === undefined) return;
      const setUp = await askFor("A command to run in each first. It never asks you.", "npm ci", settings.setUp ?? "");
      if (setUp === undefined) return;
      await host.call("worktrees.configure", { folder, setUp, copy: files.split(",").filter((each) => each.trim()) });
    },
  };
}

import { runBriefly } from "../../base/run-briefly";
import { oneLine } from "../../base/text";
import { notifierName, systemNotification } from "../../windows/system-notification";
import type { Check } from "./check";
import type { HookNeeds } from "./hooks";

// For `merge-tree --write-tree`.
const [MAJOR, MINOR] = [2, 38];
const GET_GIT = `Install git ${MAJOR}.${MINOR} or later from git-scm.com/downloads, then restart the editor.`;

export async function checkGit({ home: cwd, env }: HookNeeds, abandoned: AbortSignal): Promise<Check[]> {
  const git = (...args: string[]) => runBriefly({ command: "git", args, cwd, env }, abandoned);
  const { fault, output } = await git("--version");
  const [, version, major = 0, minor = 0] = /git version ((\d+)\.(\d+)\S*)/.exec(output) ?? [];
  const about = { area: "git", name: "git" } as const;
  if (fault || !version) {
    const found = `It does not run, and audits, workers and crews need it. ${fault ?? ""} ${oneLine(output, 300)}`;
    return [{ ...about, status: "problem", found: found.trim(), fix: GET_GIT }];
  }
  if (Number(major) * 1000 + Number(minor) >= MAJOR * 1000 + MINOR)
    return [{ ...about, status: "ok", found: `Version ${version}.` }];
  return [{ ...about, status: "warning", found: `Version ${version} cannot try merges in advance.`, fix: GET_GIT }];
}

export async function checkNotifications({ env, settings }: HookNeeds): Promise<Check[]> {
  const { systemNotifications, pagingCommand } = settings.read();
  const about = { area: "notifications", name: "While you are away" } as const;
  const program = notifierName(process.platform, env);
  const canShow = systemNotifications && (await systemNotification({ title: "", body: "" }, process.platform, env));
  const ways = [canShow && `${program} on the machine that runs Overseer`, pagingCommand && "your paging command"];
  if (ways.some(Boolean))
    return [{ ...about, status: "ok", found: `You are told through ${ways.filter(Boolean).join(", and ")}.` }];
  const why = systemNotifications ? `${program} was not found` : "system notifications are off";
  const found = `Nothing tells you that an agent waits: ${why}, and there is no paging command.`;
  const show = systemNotifications ? `On a desktop, install ${program}` : "Switch systemNotifications on";
  const fix = `${show}. Or set a command: overseer config pagingCommand COMMAND`;
  return [
    { ...about, status: systemNotifications ? "warning" : "note", found, fix, action: { type: "set-up-paging" } },
  ];
}

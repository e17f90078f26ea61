import { type Backend, BackendFailure } from "../../backends/backend";
import { backendNames, requireKnownBackend } from "../../backends/catalog";
import { EDITOR_BACKEND } from "../../backends/editor";
import { findCommand } from "../../backends/find-command";
import { describeFailure } from "../../sessions/failures";
import type { Settings } from "../../settings/settings";
import type { Trust } from "../../windows/windows";
import type { Agents } from "../agents";
import type { Models } from "../models";
import { settingsInForce } from "../settings";
import type { Check } from "./check";

export interface BackendNeeds {
  env: NodeJS.ProcessEnv;
  settings: Settings;
  agents: Agents;
  models: Models;
  trust(): Trust;
}

/** Looks for every backend. Only those in use are started, one at a time, since each takes hundreds of megabytes. */
export async function checkBackends(needs: BackendNeeds, abandoned: AbortSignal): Promise<Check[]> {
  const fleet = needs.settings.read();
  const agents = needs.agents.all().map((agent) => ({ agent, backend: settingsInForce(agent, fleet).backend }));
  const checks: Check[] = [];
  for (const name of backendNames(fleet.customBackends)) {
    if (abandoned.aborted) break;
    const backend = requireKnownBackend(name, fleet.customBackends);
    const users = agents.filter((each) => each.backend === name).map(({ agent }) => agent);
    const isInUse = users.length > 0 || name === fleet.backend;
    const found = await (backend === EDITOR_BACKEND ? editorModels(needs, name) : program(needs, name, backend));
    const use = users.length > 0 ? `Used by ${users.map((agent) => agent.name).join(", ")}.` : "No agent uses it.";
    const status = found.fix ? (isInUse ? "problem" : "note") : "ok";
    checks.push({ area: "backends", name, status, ...found, found: `${found.found} ${use}` });
    if (!isInUse || found.fix) continue;
    const refused = users.find((agent) => needs.agents.findSession(agent)?.state === "needs-sign-in");
    const signIn = refused
      ? await signedOut(needs, backend, `Its provider refused ${refused.name}.`)
      : await trySignIn(needs, backend, abandoned);
    checks.push({ area: "sign-in", name, ...signIn });
  }
  return checks;
}

type Found = Pick<Check, "found" | "fix" | "action">;

async function program({ env }: BackendNeeds, name: string, backend: Backend): Promise<Found> {
  const file = await findCommand(backend, env).catch(() => undefined);
  if (file) return { found: `Installed at ${file}.` };
  const action = backend.pinnedPackage ? { type: "install-backend" as const, backend: name } : undefined;
  return { found: `"${backend.command}" was not found.`, fix: backend.installAdvice, action };
}

async function editorModels({ models }: BackendNeeds, name: string): Promise<Found> {
  const { length } = await models.offeredBy(name).catch(() => []);
  if (length > 0) return { found: `The editor offers ${length} language ${length === 1 ? "model" : "models"}.` };
  return { found: "No window offers a language model.", fix: EDITOR_BACKEND.installAdvice };
}

type SignIn = Omit<Check, "area" | "name">;

async function signedOut({ env }: BackendNeeds, backend: Backend, found: string): Promise<SignIn> {
  const { signInAdvice, signInArgs: args } = backend;
  if (!args) return { status: "problem", found, fix: signInAdvice };
  // Our own copy of it is on nobody's PATH.
  const program = await findCommand(backend, env);
  const fix = `Sign in with: ${[program.includes(" ") ? `"${program}"` : program, ...args].join(" ")}`;
  return { status: "problem", found, fix, action: { type: "sign-in", program, args } };
}

async function trySignIn(needs: BackendNeeds, backend: Backend, abandoned: AbortSignal): Promise<SignIn> {
  if (backend === EDITOR_BACKEND) return { status: "note", found: "The editor asks for your consent at first use." };
  if (needs.trust() !== "trusted")
    return { status: "warning", found: "Checking starts the backend.", fix: "Trust a workspace, and check again." };
  try {
    const { isSignedOut } = await needs.models.probe(backend, abandoned);
    if (isSignedOut) return signedOut(needs, backend, "It is not signed in.");
    return {
      status: "ok",
      found: "It opens a conversation. No prompt was sent, so a bad key shows only at the first.",
    };
  } catch (error) {
    if (error instanceof BackendFailure && error.kind === "sign-in")
      return signedOut(needs, backend, "It is not signed in.");
    const found = `It does not start. ${(await describeFailure(error, true)).detail}`;
    const fix = `Run "${backend.command}" in a terminal to see why, or choose another backend.`;
    return { status: "problem", found, fix };
  }
}

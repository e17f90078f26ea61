import type { Agents } from "../../agents/agents";
import type { Sandboxes } from "../../agents/sandboxes";
import { settingsInForce } from "../../agents/settings";
import { endTree } from "../../base/process-tree";
import type { Cards } from "../../inbox/cards";
import { policyAllows } from "../../sessions/permission-policy";
import { ONLY_THE_PERSON_GRANTS } from "../../sessions/permission-requests";
import { raisedBy } from "../../sessions/session";
import type { Sessions } from "../../sessions/sessions";
import type { Settings } from "../../settings/settings";
import type { Store } from "../../store/store";
import type { Baselines } from "../../verdicts/baselines";
import type { Worker } from "../worker";
import { variablesOf, type Worktree, type Worktrees } from "./worktrees";

export const COMMANDS_TOPIC = "worker-commands";
const ALLOW = 1;

export interface CommandNeeds {
  env: NodeJS.ProcessEnv;
  store: Store;
  cards: Cards;
  settings: Settings;
  sessions: Sessions;
  agents: Agents;
  sandboxes: Sandboxes;
  baselines: Baselines;
  worktrees: Worktrees;
}

/** Whether its commands may run, by its parent's policy as it is now or by the person's yes. It raises the card for one. */
export function permissionOf(
  needs: CommandNeeds,
  worker: Worker,
  worktree: Worktree,
): "allowed" | "waiting" | "refused" {
  const { store, cards, settings, sessions, agents, worktrees } = needs;
  const card = cards.find(worktree.cardId ?? "");
  const parent = agents.get(worker.parent);
  const { permissions } = settingsInForce(parent, settings.read());
  // It may have no port yet, and any number is judged alike.
  const policy = { permissions, folder: worktree.folder, env: variablesOf({ port: 1 }) };
  return store.transaction(() => {
    if (card && card.status !== "open") {
      cards.markActedOn(card);
      const isGranted = card.answeredBy === "person" && card.answer?.choices[0] === ALLOW;
      worktrees.update(worktree, { cardId: null, ungranted: isGranted ? [] : undefined });
      return isGranted ? "allowed" : "refused";
    }
    if (worktree.ungranted.every((command) => policyAllows(policy, { kind: "execute", command }))) {
      cards.withdraw(card, "Its permissions now allow it.");
      worktrees.update(worktree, { cardId: null });
      return "allowed";
    }
    if (card) return "waiting";
    const session = sessions.get(worker.sessionId);
    const { id } = cards.raise({
      kind: "approval",
      topic: COMMANDS_TOPIC,
      title: `Allow the commands that set up and verify ${session.name}?`,
      body: `${worktree.ungranted.join("\n")}\n\n${parent.name} chose them. They run in a worktree of ${worktree.source}, on the code that the worker writes there.`,
      options: ["Allow", "Reject"],
      reason: ONLY_THE_PERSON_GRANTS,
      ...raisedBy(session),
    });
    worktrees.update(worktree, { cardId: id });
    return "waiting";
  });
}

/** How a command is run for a worker: on its port, in its parent's sandbox, and with none of its parent's tools. */
export async function commandSettingOf(
  needs: CommandNeeds,
  worker: Pick<Worker, "id" | "parent">,
  worktree: Pick<Worktree, "folder" | "port">,
) {
  const { env, agents, sandboxes, baselines } = needs;
  const marker = `commands-${worker.id}`;
  // A killed host may have left one holding the port.
  await endTree({ marker });
  return {
    env: { ...env, ...variablesOf(worktree) },
    confinement: { sandbox: sandboxes.of(agents.get(worker.parent), [worktree.folder]), marker },
    logFolder: baselines.newLogFolder(),
  };
}

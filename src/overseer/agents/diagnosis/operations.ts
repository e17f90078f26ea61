import { z } from "zod";
import { nothing } from "../../base/fields";
import { operation, PERSON } from "../../base/operation";
import { type BackendNeeds, checkBackends } from "./backends";
import { check } from "./check";
import { checkHooks, type HookNeeds } from "./hooks";
import { checkGit, checkNotifications } from "./machine";

export function diagnosisOperations(needs: BackendNeeds & HookNeeds) {
  const areas = check.shape.area.options;
  return {
    "setup.diagnose": operation({
      description: "Checks the backends, their sign-in, the hooks, git and notifications, and says how to fix each.",
      callers: PERSON,
      input: nothing,
      output: z.object({ items: z.array(check) }),
      prepare: (_input, abandoned) =>
        Promise.all([checkBackends, checkHooks, checkGit, checkNotifications].map((each) => each(needs, abandoned))),
      handle: (_input, _caller, checks) => ({
        items: checks.flat().sort((one, other) => areas.indexOf(one.area) - areas.indexOf(other.area)),
      }),
    }),
  };
}

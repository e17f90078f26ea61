import { z } from "zod";
import { nothing } from "../base/fields";
import { operation, PERSON } from "../base/operation";
import type { Settings } from "../settings/settings";
import type { Pager } from "./pager";

export function pagerOperations({ pager, settings }: { pager: Pager; settings: Settings }) {
  const outcome = z.object({ fault: z.string().nullable() }).nullable().describe("Null when it is switched off.");
  return {
    "pager.test": operation({
      description: "Shows a system notification and runs the paging command now, and says how each went.",
      callers: PERSON,
      input: nothing,
      output: z.object({ notification: outcome, paging: outcome }),
      async prepare(_input, abandoned) {
        const { systemNotifications, pagingCommand } = settings.read();
        const notice = { title: "Overseer: a test", body: "This is how you hear that an agent waits for you." };
        const [notification, paging] = await Promise.all([
          systemNotifications ? pager.notify(notice, abandoned).then((fault) => ({ fault })) : null,
          pagingCommand ? pager.page(pagingCommand, notice, "", abandoned).then((fault) => ({ fault })) : null,
        ]);
        return { notification, paging };
      },
      handle: (_input, _caller, outcomes) => outcomes,
    }),
  };
}

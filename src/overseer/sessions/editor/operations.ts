import { z } from "zod";
import { id, nothing } from "../../base/fields";
import { operation, PERSON } from "../../base/operation";
import type { EditorModels } from "./editor-models";
import { modelEvent, modelRequest, offeredModel } from "./exchange";

export function editorModelOperations({ editorModels }: { editorModels: EditorModels }) {
  return {
    "editorModels.offer": operation({
      description: "Tells the host which language models a window has.",
      callers: PERSON,
      input: z.strictObject({ window: id, models: z.array(offeredModel).max(1000) }),
      output: nothing,
      handle({ window, models }) {
        editorModels.offer(window, models);
        return {};
      },
    }),

    "editorModels.claim": operation({
      description: "Gives a window the model calls that it is to make, once, and the ids of all that are still wanted.",
      callers: PERSON,
      input: z.strictObject({ window: id }),
      output: z.object({ requests: z.array(modelRequest), wanted: z.array(z.string()), isOfferWanted: z.boolean() }),
      handle: ({ window }) => editorModels.claim(window),
    }),

    "editorModels.report": operation({
      description: "Passes on what a language model said, or how its call ended.",
      callers: PERSON,
      input: z.strictObject({ request: id, event: modelEvent }),
      output: nothing,
      handle({ request, event }) {
        editorModels.report(request, event);
        return {};
      },
    }),
  };
}

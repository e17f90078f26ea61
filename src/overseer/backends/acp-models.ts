import type * as acp from "@agentclientprotocol/sdk";
import { z } from "zod";
import { oneLine } from "../base/text";
import { type Backend, BackendFailure, type Model } from "./backend";

const choice = z.object({ value: z.string(), name: z.string() });
const modelOption = z.object({
  id: z.string(),
  category: z.literal("model"),
  currentValue: z.string(),
  options: z.array(z.union([choice, z.object({ options: z.array(choice) })])),
});
const withOptions = z.object({ configOptions: z.array(z.unknown()) });
// The form that came before config options.
const withModels = z.object({
  models: z.object({
    currentModelId: z.string(),
    availableModels: z.array(z.object({ modelId: z.string(), name: z.string() })),
  }),
});

export interface ModelOffer {
  models: Model[];
  model: string | null;
  configId?: string;
}

/** Reads the answer to a new, resumed or loaded session. */
export function modelOffer(answer: unknown): ModelOffer {
  const options = withOptions.safeParse(answer).data?.configOptions ?? [];
  const [option] = options.flatMap((each) => modelOption.safeParse(each).data ?? []);
  if (option) {
    const choices = option.options.flatMap((each) => ("options" in each ? each.options : each));
    const models = choices.map(({ value, name }) => ({ id: value, name }));
    return { models, model: option.currentValue, configId: option.id };
  }
  const older = withModels.safeParse(answer).data?.models;
  const models = older?.availableModels.map(({ modelId, name }) => ({ id: modelId, name })) ?? [];
  return { models, model: older?.currentModelId ?? null };
}

/** Also after a load, which makes some backends forget. The backend judges the id: it may take more than it lists. */
export async function chooseModel(
  { agent }: acp.ClientConnection,
  { backend, sessionId, offer, model }: { backend: Backend; sessionId: string; offer: ModelOffer; model: string },
): Promise<void> {
  const { configId, models } = offer;
  if (configId === undefined && models.length === 0)
    throw new BackendFailure("other", `${backend.label} offers no choice of model. Clear the model setting.`);
  try {
    if (configId === undefined) await agent.request("session/set_model", { sessionId, modelId: model });
    else await agent.request("session/set_config_option", { sessionId, configId, value: model });
  } catch (error) {
    const isRefusal = error instanceof Error && "code" in error && typeof error.code === "number";
    if (!isRefusal || models.some(({ id }) => id === model)) throw error;
    const advice = 'Choose one that "overseer models" lists.';
    throw new BackendFailure("other", `${backend.label} has no model "${oneLine(model, 80)}". ${advice}`);
  }
}

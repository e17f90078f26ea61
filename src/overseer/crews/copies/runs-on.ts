import type { Agent } from "../../agents/agents";
import type { Models } from "../../agents/models";
import { settingsInForce } from "../../agents/settings";
import { OverseerError } from "../../base/errors";
import type { Settings } from "../../settings/settings";

export interface RunsOn {
  backend: string;
  model: string | null;
}

/** What a copy runs on. A model that was asked for must be offered, and an inherited one that is not gives way. */
export async function chooseRunsOn(
  { settings, models }: { settings: Settings; models: Models },
  source: Agent,
  asked: { backend?: string | undefined; model?: string | undefined },
): Promise<RunsOn> {
  const own = settingsInForce(source, settings.read());
  const { backend = own.backend } = asked;
  const missing = await models.findMissingProgram(backend);
  if (missing) throw new OverseerError("refused", missing.message);
  if (asked.model) {
    await models.requireOffered(backend, asked.model);
    return { backend, model: asked.model };
  }
  const inherited = backend === own.backend ? own.model : null;
  const isOffered = (model: string) =>
    models.requireOffered(backend, model).then(
      () => true,
      () => false,
    );
  return { backend, model: inherited && (await isOffered(inherited)) ? inherited : null };
}

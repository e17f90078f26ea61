import { call } from "../../link/bridge";
import { useResource } from "../../link/use-resource";

export const useFleetSettings = () => useResource(() => call("settings.get", {}), ["settings"]);

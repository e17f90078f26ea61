import { PERMISSIONS, permissionHelp, VISIBILITIES, WORKER_TYPES, withOrWithout } from "./choices";
import { ChoiceSetting, Toggle } from "./setting";
import type { Form } from "./use-form";

/** `usual` is the fleet's value, on an agent's page. */
interface Props<Name extends string> {
  form: Form<Name>;
  name: NoInfer<Name>;
  usual?: string;
}

export function PermissionsSetting<Name extends string>(props: Props<Name>) {
  const help = permissionHelp(props.form.shown(props.name) || (props.usual ?? ""));
  return <ChoiceSetting {...props} label="Permissions" help={help} choices={PERMISSIONS} />;
}

export function VisibilitySetting<Name extends string>(props: Props<Name>) {
  const help = "No other agent or overseer sees a private one.";
  return <ChoiceSetting {...props} label="Visibility" help={help} choices={VISIBILITIES} />;
}

type WorkerType = (typeof WORKER_TYPES)[number][0];

export function WorkerTypes(props: {
  legend: string;
  allowed: WorkerType[];
  set(types: WorkerType[]): Promise<unknown>;
}) {
  const { legend, allowed, set } = props;
  return (
    <fieldset class="setting">
      <legend>{legend}</legend>
      {WORKER_TYPES.map(([type, label]) => (
        <Toggle
          key={type}
          label={label}
          isOn={allowed.includes(type)}
          set={(isOn) => set(withOrWithout(allowed, type, isOn))}
        />
      ))}
    </fieldset>
  );
}

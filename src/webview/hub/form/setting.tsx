import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { Checkbox } from "../../kit/controls";
import { ErrorNotice } from "../../parts/notice";
import { readBack } from "./read-back";
import type { Form } from "./use-form";

interface SettingProps {
  name: string;
  label: string;
  help: ComponentChildren;
}

export function Setting({ name, label, help, children }: SettingProps & { children: ComponentChildren }) {
  return (
    <div class="setting">
      <label for={name}>{label}</label>
      <p id={`${name}-help`} class="muted">
        {help}
      </p>
      {children}
    </div>
  );
}

type InForm<Name extends string> = SettingProps & { form: Form<Name>; name: NoInfer<Name> };

export function TextSetting<Name extends string>(props: InForm<Name> & { placeholder?: string; rows?: number }) {
  const { form, name, placeholder, rows } = props;
  return (
    <Setting {...props}>
      {rows ? (
        <textarea rows={rows} placeholder={placeholder} {...form.field(name)} />
      ) : (
        <input type="text" placeholder={placeholder} {...form.field(name)} />
      )}
    </Setting>
  );
}

/** `choices` has each value's label. With `usual`, the first choice is to follow the fleet, which has that value. */
export function ChoiceSetting<Name extends string>(
  props: InForm<Name> & { choices: Record<string, string>; usual?: string },
) {
  const { form, name, choices, usual } = props;
  const values = [...new Set([...Object.keys(choices), form.shown(name)])].filter(Boolean);
  return (
    <Setting {...props}>
      <select {...form.field(name)}>
        {usual && <option value="">Default ({choices[usual] ?? usual})</option>}
        {values.map((value) => (
          <option key={value} value={value}>
            {choices[value] ?? value}
          </option>
        ))}
      </select>
    </Setting>
  );
}

/** Unlike a box, it applies at once. A refusal puts its tick back. */
export function Toggle({ label, isOn, set }: { label: string; isOn: boolean; set(isOn: boolean): Promise<unknown> }) {
  const [given, setGiven] = useState<{ isOn: boolean }>();
  const [error, setError] = useState<string>();
  const underWay = useRef(Promise.resolve());

  // A second click follows the first, so that the last one holds.
  function change(value: boolean) {
    const mine = { isOn: value };
    setGiven(mine);
    setError(undefined);
    underWay.current = underWay.current
      .then(() => set(value))
      .then(readBack, ({ message }: Error) => setError(message))
      .then(() => setGiven((latest) => (latest === mine ? undefined : latest)));
  }
  return (
    <div>
      <Checkbox label={label} isChecked={given?.isOn ?? isOn} onChange={change} />
      <ErrorNotice error={error} />
    </div>
  );
}

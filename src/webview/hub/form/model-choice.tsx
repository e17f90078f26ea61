import { call } from "../../link/bridge";
import { useResource } from "../../link/use-resource";

interface Field {
  id: string;
  class: string;
  value: string;
  onInput(event: { currentTarget: { value: string } }): void;
}

/** The backend's models, or a box to type one in when they cannot be listed. Give it the backend as its key. */
export function ModelChoice({ backend, field }: { backend: string; field: Field }) {
  const { value, error } = useResource(() => call("models.list", { backend }), ["settings"]);
  if (error && !value) {
    return (
      <>
        <input type="text" placeholder="Default" {...field} />
        <p class="muted written">Its models cannot be listed. {error}</p>
      </>
    );
  }
  const models = value?.items ?? [];
  const isUnlisted = field.value !== "" && !models.some(({ id }) => id === field.value);
  return (
    <>
      <select {...field}>
        <option value="">Default</option>
        {isUnlisted && <option value={field.value}>{field.value}</option>}
        {models.map(({ id, name }) => (
          <option key={id} value={id}>
            {name === id ? id : `${name} (${id})`}
            {id === value?.cheapest && ", the cheapest"}
          </option>
        ))}
      </select>
      {models.length === 0 && <p class="muted">{value ? `${backend} offers no choice.` : `Asking ${backend}…`}</p>}
    </>
  );
}

import { useState } from "preact/hooks";
import * as z from "zod/mini";
import { useAction } from "../../link/use-action";
import { useKept } from "../../link/use-kept";
import { readBack } from "./read-back";

const unsaved = z.record(z.string(), z.string());

export type Form<Name extends string> = ReturnType<typeof useForm<Name>>;

/**
 * Boxes that are saved together. Only what was edited is kept and sent, so a change made elsewhere to another setting
 * is not undone. `stored` is each one's saved value as text.
 */
export function useForm<Name extends string>(
  key: string,
  stored: Record<Name, string>,
  send: (changes: [Name, string][]) => Promise<unknown>,
) {
  const [edits, updateEdits] = useKept(key, unsaved, {});
  const [status, setStatus] = useState<"editing" | "saved" | "discarded">("editing");
  const { run, error } = useAction();
  const shown = (name: Name) => edits[name] ?? stored[name];
  const changed = (Object.keys(stored) as Name[]).filter((name) => shown(name) !== stored[name]);

  function set(name: Name, value: string) {
    setStatus("editing");
    // One backend's model means nothing to another.
    updateEdits((current) => ({ ...current, ...(name === "backend" && { model: "" }), [name]: value }));
  }

  const forget = (name: Name) => updateEdits(({ [name]: _forgotten, ...others }) => others);

  function save() {
    if (changed.length === 0) return;
    run(async () => {
      await send(changed.map((name) => [name, shown(name).trim()]));
      await readBack();
      // Whatever was typed in the meantime stays.
      updateEdits((now) => Object.fromEntries(Object.entries(now).filter(([name, text]) => text !== edits[name])));
      setStatus("saved");
    });
  }

  function discard() {
    updateEdits(() => ({}));
    // An error about what was discarded goes with it.
    run(async () => setStatus("discarded"));
  }

  const field = (name: Name) => ({
    id: name,
    class: "field",
    value: shown(name),
    "aria-describedby": `${name}-help`,
    "data-edited": changed.includes(name),
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => set(name, currentTarget.value),
    onKeyDown({ key, isComposing, currentTarget }: KeyboardEvent) {
      if (key === "Enter" && !isComposing && currentTarget instanceof HTMLInputElement) save();
    },
  });

  return { field, shown, forget, save, discard, error, changeCount: changed.length, wasSaved: status === "saved" };
}

import { useLayoutEffect, useState } from "preact/hooks";
import * as z from "zod/mini";
import { editor } from "./bridge";

const state = z.record(z.string(), z.unknown()).safeParse(editor.getState()).data ?? {};
const listeners = new Set<() => void>();

type Update<Value> = (change: (current: Value) => Value) => void;

/** Like `useState`, for a value that survives a reload. One that another version left in another shape is ignored. */
export function useKept<Value>(key: string, schema: z.ZodMiniType<Value>, initial: Value): [Value, Update<Value>] {
  const [, setRevision] = useState(0);
  useLayoutEffect(() => {
    const listener = () => setRevision((revision) => revision + 1);
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }, []);

  const read = () => schema.safeParse(state[key]).data ?? initial;
  const update: Update<Value> = (change) => {
    state[key] = change(read());
    editor.setState(state);
    for (const listener of listeners) listener();
  };
  return [read(), update];
}

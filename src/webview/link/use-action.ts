import { useRef, useState } from "preact/hooks";

/** Runs what the person asked for, one thing at a time, and keeps the error to show in place. */
export function useAction() {
  const [outcome, setOutcome] = useState<{ isBusy?: boolean; error?: string }>({});
  // A second click can come before the next render.
  const isRunning = useRef(false);

  function run(action: () => Promise<unknown>): void {
    if (isRunning.current) return;
    isRunning.current = true;
    setOutcome({ isBusy: true });
    const finish = (error?: string) => {
      isRunning.current = false;
      setOutcome({ error });
    };
    action().then(
      () => finish(),
      ({ message }: Error) => finish(message),
    );
  }

  return { run, isBusy: outcome.isBusy === true, error: outcome.error };
}

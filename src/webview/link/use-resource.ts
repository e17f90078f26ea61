import { createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import { listen } from "./bridge";

const EVERYTHING = "*";
/** A busy fleet changes many times a second. */
const REFETCH_GAP_MS = 150;

export const IsConnected = createContext(false);

export interface Resource<Value> {
  /** The last value that arrived, which stays through a failure and while the host is away. */
  value: Value | undefined;
  error: string | undefined;
  retry(): void;
}

/** Fetches now, and again when one of `topics` changes, `variant` differs, or the host comes back. */
export function useResource<Value>(fetch: () => Promise<Value>, topics: string[], variant?: unknown): Resource<Value> {
  const isConnected = useContext(IsConnected);
  const [outcome, setOutcome] = useState<{ value?: Value; error?: string }>({});
  const [retries, setRetries] = useState(0);

  // An ordinary effect would wait for the next frame.
  useLayoutEffect(() => {
    if (!isConnected) return undefined;
    let isWanted = true;
    let isFetching = false;
    let isStale = false;

    // One fetch at a time, so that an older answer never replaces a newer one.
    async function refetch() {
      isStale = true;
      if (isFetching) return;
      isFetching = true;
      while (isStale && isWanted) {
        isStale = false;
        await fetch().then(
          (value) => isWanted && setOutcome({ value }),
          ({ message }: Error) => isWanted && setOutcome(({ value }) => ({ value, error: message })),
        );
        await new Promise((resolve) => setTimeout(resolve, REFETCH_GAP_MS));
      }
      isFetching = false;
    }

    const isOurs = (topic: string) => topic === EVERYTHING || topics.includes(topic);
    const stopListening = listen((message) => {
      if (message.type === "changed" && message.topics.some(isOurs)) void refetch();
    });
    void refetch();
    return () => {
      isWanted = false;
      stopListening();
    };
  }, [isConnected, retries, variant]);

  // While the host is away, the banner says why.
  return { value: outcome.value, error: isConnected ? outcome.error : undefined, retry: () => setRetries(retries + 1) };
}

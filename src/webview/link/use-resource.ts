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

const inUse = new Set<{ topics: string[]; hurry(): Promise<void> }>();

/** Resolves once all that shows these topics has been fetched anew, or has failed to be. */
export async function readAgain(topics: string[]): Promise<void> {
  const concerned = [...inUse].filter((each) => each.topics.some((topic) => topics.includes(topic)));
  await Promise.all(concerned.map(({ hurry }) => hurry()));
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
    let endGap = () => {};
    const waiting: (() => void)[] = [];

    // One fetch at a time, so that an older answer never replaces a newer one.
    async function refetch() {
      isStale = true;
      if (isFetching) return;
      isFetching = true;
      while (isStale && isWanted) {
        isStale = false;
        const served = waiting.splice(0);
        await fetch().then(
          (value) => isWanted && setOutcome({ value }),
          ({ message }: Error) => isWanted && setOutcome(({ value }) => ({ value, error: message })),
        );
        for (const done of served) done();
        if (waiting.length > 0) continue;
        await new Promise<void>((resolve) => {
          endGap = resolve;
          setTimeout(resolve, REFETCH_GAP_MS);
        });
      }
      isFetching = false;
    }

    const hurry = () =>
      new Promise<void>((done) => {
        waiting.push(done);
        endGap();
        void refetch();
      });
    const use = { topics, hurry };
    inUse.add(use);

    const isOurs = (topic: string) => topic === EVERYTHING || topics.includes(topic);
    const stopListening = listen((message) => {
      if (message.type === "changed" && message.topics.some(isOurs)) void refetch();
    });
    void refetch();
    return () => {
      isWanted = false;
      stopListening();
      inUse.delete(use);
      for (const done of waiting) done();
    };
  }, [isConnected, retries, variant]);

  // While the host is away, the banner says why.
  return { value: outcome.value, error: isConnected ? outcome.error : undefined, retry: () => setRetries(retries + 1) };
}

import { useEffect, useState } from "preact/hooks";

const TYPING_PAUSE_MS = 150;
const TICK_MS = 30_000;

/** The value once it has stopped changing, so that typing a search asks the host once. */
export function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

/** Counts half minutes, for what goes stale with no change in the host. It stands still while the page is hidden. */
export function useTick(): number {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const ticker = setInterval(() => document.hidden || setTicks((count) => count + 1), TICK_MS);
    return () => clearInterval(ticker);
  }, []);
  return ticks;
}

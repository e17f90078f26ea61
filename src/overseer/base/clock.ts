export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** For real waits, as it is never set back. `performance` would take a hook a millisecond to load. */
export const uptimeMs = () => process.uptime() * SECOND_MS;

export type Cancel = () => void;

/** The product's only source of time, so that tests can run a week in a moment. */
export interface Clock {
  now(): number;
  after(delayMs: number, callback: () => void): Cancel;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  after(delayMs, callback) {
    const timer = setTimeout(callback, delayMs);
    return () => clearTimeout(timer);
  },
};

export const PROMISES = {
  1: "It fails open",
  2: "What it acknowledged is never lost",
  3: "Only the person grants",
  4: '"Verified" means that we ran the check ourselves',
  5: "Watching leaves no trace, and a quiet fleet costs nothing",
};

export class BrokenPromise extends Error {
  constructor(
    readonly promise: keyof typeof PROMISES,
    how: string,
  ) {
    super(`Promise ${promise} (${PROMISES[promise]}) is broken: ${how}`);
  }
}

/** Whether tests also cover the remaining CLIs, fault points and demo paths, which CI has no time for. */
export const IS_BROAD = !!process.env.OVERSEER_TEST_BROAD;

export function broadly<Item>(always: Item[], others: Item[]) {
  return IS_BROAD ? [...always, ...others] : always;
}

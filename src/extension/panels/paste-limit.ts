/** A pasted file crosses to the extension as one message. */
export const LARGEST_PASTE_BYTES = 20 * 2 ** 20;

/** Limits on input. Each is far above real use; past it, input is refused by name. */

/** Arrays and objects inside one another. */
export const MAX_DEPTH = 256;

/** Characters in one number. CPython refuses integers past the same count of digits. */
export const MAX_NUMBER_LENGTH = 4300;

/** V8 hashes a longer string by its length alone, so many such keys take quadratic time. */
export const LONG_KEY = 16_383;

/** The keys longer than that in one document. */
export const MAX_LONG_KEYS = 256;

export const MIB = 1024 * 1024;

/** One receipt of a chain, as UTF-8. The chain itself streams and has no limit. */
export const MAX_RECEIPT_BYTES = 64 * MIB;

/** A document that is not a chain, and so is held whole. */
export const MAX_DOCUMENT_BYTES = 256 * MIB;

/** The rows of a comparison under a policy, over all its pairs of sides. */
export const MAX_ROWS = 1_000_000;

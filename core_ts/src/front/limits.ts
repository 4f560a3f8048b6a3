/** The limits at load. */

export const MAX_FILE_BYTES = 16 * 2 ** 20;
/** Of JSON, brackets, expressions, blocks and types, each counted by itself. */
export const MAX_NESTING = 100;
export const MAX_OVERLAY_CHAIN = 32;

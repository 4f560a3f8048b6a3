/** The limits at load. */

export const MOST_FILE_BYTES = 16 * 2 ** 20;
/** Of JSON, brackets, expressions, blocks and types, each counted by itself. */
export const MOST_NESTING = 100;
export const MOST_EXTENDS = 32;

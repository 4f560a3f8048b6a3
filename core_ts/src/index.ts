/** The public API of the package. */

export * from "./api.ts";
export { type LoadOptions, load } from "./load.ts";
export type { Action, GameEvent, Json, JsonObject, Params, Question } from "./runtime/meta.ts";

/** The public API of the package. */

export { actionText, parseAction } from "./game/actions.ts";
export { Game, type GameOptions } from "./game/game.ts";
export { runScenarios, type ScenarioResult } from "./game/scenarios.ts";
export { type LoadOptions, load } from "./load.ts";
export {
  Fault,
  type FaultCode,
  GaveUp,
  IllegalAction,
  type Problem,
  SaveError,
  SpecError,
} from "./runtime/errors.ts";
export type { Spec } from "./runtime/machine.ts";
export type { Action, GameEvent, Json, JsonObject, Params } from "./runtime/meta.ts";

/** The part of the public API that needs no compiler. */

export { actionText, parseAction } from "./game/actions.ts";
export { Game, type GameOptions, type PlayOptions } from "./game/game.ts";
export { runScenarios, type ScenarioResult } from "./game/scenarios.ts";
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

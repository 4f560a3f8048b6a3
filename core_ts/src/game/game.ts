import type { Spec } from "../runtime/machine.ts";
import type { JsonObject } from "../runtime/meta.ts";
import { BaseGame, restoring } from "./base-game.ts";

export type { GameOptions, PlayOptions } from "./base-game.ts";

/** One run of a spec, played an action at a time. `State` may describe the spec's state. */
export class Game<State = JsonObject> extends BaseGame<State> {
  /** Goes on from a save, given as text or parsed. Throws SaveError. */
  static restore<State = JsonObject>(spec: Spec, save: string | object): Game<State> {
    return new Game<State>(spec, restoring(spec, save));
  }

  /** A copy of this run that goes on by itself. */
  clone(): Game<State> {
    return new Game<State>(this.spec, this.cloning());
  }
}

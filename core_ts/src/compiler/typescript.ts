/** Writes a game as one TypeScript module that depends on nothing. */

import type { Model } from "../front/model.ts";
import { commented } from "./code.ts";
import { compileProgram } from "./program.ts";
import { interfaceText, publicTypes, TYPED_GAME } from "./typed-api.ts";
import { typeText } from "./unit.ts";

const ENTRY_POINTS = `/** One run of this game, played an action at a time. */
export class Game extends BaseGame<State> {
  constructor(options: GameOptions = {}) {
    super(compiled, options);
  }

  /** Goes on from a save, given as text or parsed. Throws SaveError. */
  static restore(save: string | object): Game {
    return new Game(restoring(compiled, save));
  }

  /** A copy of this run that goes on by itself. */
  clone(): Game {
    return new Game(this.cloning());
  }
}

/** Answers one request line of \`playspec check --host\` with one reply line. */
export function answerRequest(line: string): string {
  return answerAsPort(compiled, line);
}

export type { Action, FaultCode, GameEvent, GameOptions, Params, Question };
export { Fault, GaveUp, IllegalAction, SaveError, SpecError };`;

/** `library` is the source of the runtime and of BaseGame, without imports or exports. */
export function compileTypeScript(model: Model, library: string): string {
  const head = [
    '/// <reference lib="es2020" />',
    commented(`The game ${model.title}, exported by playspec. Change its spec, not this file.`),
    "//",
    "//   const game = new Game({ seed: 7 });",
    "//   game.act(game.legal()[0]);",
    "//",
    "// `TypedGame` is the same game, with each name checked by the compiler.",
    "// In order: its types, the runtime, its rules, and what this module exports.",
    "// In the rules, a name from the spec follows a $, a row is its position in its table, and the",
    "// last argument of what can fault is a position in `compiled.pointers`.",
  ];
  const records = model.records.map(({ name, fields }) =>
    interfaceText(`$${name}`, fields.values(), typeText),
  );
  const parts = [
    head.join("\n"),
    ...publicTypes(model),
    library,
    "// ---- The rules ----",
    ...records,
    compileProgram(model, { typed: true }),
    ENTRY_POINTS,
    TYPED_GAME,
  ];
  return `${parts.join("\n\n")}\n`;
}

/** The built-in policy `search:N`. */

import { Fault, reject } from "../runtime/errors.ts";
import type { Machine } from "../runtime/machine.ts";
import type { Meta } from "../runtime/meta.ts";
import { startMeter } from "../runtime/meter.ts";
import { drawMark, Playouts } from "./playouts.ts";
import { Tree } from "./tree.ts";
import { tryMoves } from "./trials.ts";

/** Refuses a spec whose secrets the search could only peek at. */
export function checkSearchable({ state, search }: Meta): void {
  const secrets = state.filter(({ hidden }) => hidden);
  if (secrets.length === 0 || search.redeals) return;
  const list = secrets.find(({ own, type }) => !own && type.kind === "list")?.name ?? "deck";
  reject(
    "/search",
    `search would see the hidden ${secrets.map(({ name }) => name).join(", ")}. ` +
      `Say how to deal that anew, such as "search": {"redeal": "${list} = main.shuffle(sorted(${list}))"}`,
  );
}

/** The position among `moves` of the rollout policy's own move, or -1 if it has none. */
function usualMove(playouts: Playouts, moves: number[]): number {
  const { machine } = playouts;
  playouts.deal(0);
  try {
    playouts.choose();
  } catch (error) {
    playouts.abandon(error);
    return -1;
  }
  const { move, spec } = machine;
  const used = move.slice(0, 1 + (spec.meta.verbs[move[0] as number]?.args.length ?? 0));
  for (let position = 0; position * move.length < moves.length; position++)
    if (used.every((part, i) => part === moves[position * move.length + i])) return position;
  return -1;
}

/** Whether the policy's move, and the playout that follows it, draw from the game's streams. */
function meetsLuck(playouts: Playouts): boolean {
  const mark = drawMark(playouts.machine);
  try {
    playouts.machine.rehearse();
    playouts.finish();
  } catch (error) {
    playouts.abandon(error);
  }
  return drawMark(playouts.machine) !== mark;
}

/**
 * A tree learns from few playouts only where they are not noisy, and its own trial moves spoil a
 * good policy's play. So a spec's own policy is improved by trials, unless seats duel in the open.
 */
function bestMove(playouts: Playouts, moves: number[], budget: number): number {
  const { real, machine } = playouts;
  const usual = real.spec.meta.search.guided ? usualMove(playouts, moves) : -1;
  if (usual < 0) return new Tree(playouts, moves).search(budget);
  const isGuess = machine.guessed;
  const isDuel = real.seats > 1 && !playouts.hasSecrets && budget > 1;
  if (isDuel && !meetsLuck(playouts)) return new Tree(playouts, moves).search(budget - 1);
  return tryMoves(playouts, moves, usual, isGuess, isDuel ? budget - 1 : budget);
}

/** Leaves the best move in the machine's `move`, and changes nothing of its run. */
export function searchMove(real: Machine, rollout: number, budget: number): void {
  startMeter();
  const moves = real.legalMoves();
  if (moves.length === 0) throw new Fault("deadlock", "/verbs", real.steps);
  const isForced = moves.length === real.move.length;
  real.pickMove(moves, isForced ? 0 : bestMove(new Playouts(real, rollout), moves, budget));
}

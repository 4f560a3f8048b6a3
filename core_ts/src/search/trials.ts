/**
 * Improves on a policy. Every move is tried on the same redeals and draws, so that luck cancels
 * out, and the weaker half is dropped again and again. The policy's move always stays in.
 */

import type { Playouts } from "./playouts.ts";

/** By how many standard errors a move must beat the policy's to replace it. */
const CLEAR_LEAD = 1.5;
/** Where there are too many moves for each to get this share of the playouts, some are left out. */
const PLAYOUTS_A_MOVE = 6;

/** A move, and the sums of its leads over the policy's move, in score and in value. */
class Contender {
  readonly position: number;
  private score = 0;
  private value = 0;
  private scoreSquares = 0;
  private valueSquares = 0;
  private products = 0;

  constructor(position: number) {
    this.position = position;
  }

  add(score: number, value: number): void {
    this.score += score;
    this.value += value;
    this.scoreSquares += score * score;
    this.valueSquares += value * value;
    this.products += score * value;
  }

  lead(rate: number): number {
    return this.score + rate * this.value;
  }

  /** The standard error of `lead`, were the two moves equally good. */
  error(rate: number): number {
    const squares = this.scoreSquares + 2 * rate * this.products + rate * rate * this.valueSquares;
    return Math.sqrt(Math.max(squares, 0));
  }
}

function playTrial(playouts: Playouts, moves: number[], position: number, deal: number): void {
  playouts.deal(deal);
  try {
    playouts.takeFirst(moves, position);
    playouts.finish();
  } catch (error) {
    playouts.abandon(error);
  }
}

function playRound(
  playouts: Playouts,
  moves: number[],
  usual: number,
  others: Contender[],
  deal: number,
): void {
  const { scores, values } = playouts.outcome;
  const seat = playouts.real.me;
  playTrial(playouts, moves, usual, deal);
  const [score, value] = [scores[seat] as number, values[seat] as number];
  for (const other of others) {
    playTrial(playouts, moves, other.position, deal);
    other.add((scores[seat] as number) - score, (values[seat] as number) - value);
  }
}

/** The position of the best of `moves`. With `isGuess`, the policy's move has no head start. */
export function tryMoves(
  playouts: Playouts,
  moves: number[],
  usual: number,
  isGuess: boolean,
  budget: number,
): number {
  const positions: number[] = [];
  for (let i = 0; i * playouts.machine.move.length < moves.length; i++)
    if (i !== usual) positions.push(i);
  let others = playouts.dice
    .shuffle(positions, 0)
    .slice(0, Math.max(1, Math.floor(budget / PLAYOUTS_A_MOVE)))
    .map((position) => new Contender(position));
  let left = budget;
  let deal = 0;
  for (let stages = 33 - Math.clz32(others.length - 1); stages > 0; stages--) {
    const cost = others.length + 1;
    const rounds = Math.max(1, Math.floor(left / stages / cost));
    for (let round = 0; round < rounds && left >= cost; round++, left -= cost)
      playRound(playouts, moves, usual, others, deal++);
    const rate = playouts.valueRate;
    others.sort((a, b) => b.lead(rate) - a.lead(rate));
    others = others.slice(0, Math.ceil(others.length / 2));
  }
  const best = others[0] as Contender;
  const rate = playouts.valueRate;
  return best.lead(rate) > (isGuess ? 0 : CLEAR_LEAD * best.error(rate)) ? best.position : usual;
}

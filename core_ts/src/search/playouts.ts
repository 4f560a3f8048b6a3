/** Plays imagined futures of one position, on a machine of its own. */

import { Fault, Trap } from "../runtime/errors.ts";
import type { Machine } from "../runtime/machine.ts";
import { startMeter } from "../runtime/meter.ts";
import { batchSeed, Stream } from "../runtime/random.ts";

/** What the whole range of `value` counts for, against one point of score. */
const VALUE_WEIGHT = 0.9;

/** How a playout ended for each seat. */
export interface Outcome {
  scores: number[];
  values: number[];
}

/** The least and the most of the numbers seen so far. */
class Span {
  low = Number.POSITIVE_INFINITY;
  high = Number.NEGATIVE_INFINITY;

  add(value: number): number {
    if (value < this.low) this.low = value;
    if (value > this.high) this.high = value;
    return value;
  }

  get width(): number {
    return this.high > this.low ? this.high - this.low : 0;
  }
}

/** Puts `twin` where `real` stands, but with fresh streams and the hidden state dealt anew. */
export function redealInto(twin: Machine, real: Machine, seed: number): void {
  startMeter();
  twin.copyFrom(real);
  twin.restartStreams(seed);
  twin.redeal();
  twin.checkSeats();
}

export class Playouts {
  readonly real: Machine;
  readonly machine: Machine;
  readonly hasSecrets: boolean;
  /** The search's own draws. */
  readonly dice = new Stream("search");
  /** That of the last playout. It is rewritten in place. */
  readonly outcome: Outcome;
  readonly scores = new Span();
  private readonly values = new Span();
  private readonly policy: number;
  /** For random rollouts, the moves among which the legal ones always are, if that is known. */
  private readonly candidates: number[];
  private readonly candidateCount: number;
  private readonly seed: number;
  private readonly lastStep: number;
  private readonly valued: boolean;
  /** Whether a run that is over and not won is lost, though its score is 0. */
  private readonly isSolo: boolean;

  constructor(real: Machine, policy: number) {
    const { state, search } = real.spec.meta;
    this.real = real;
    this.machine = real.sibling();
    this.hasSecrets = state.some(({ hidden }) => hidden);
    this.outcome = { scores: new Array(real.seats).fill(0), values: new Array(real.seats).fill(0) };
    this.policy = policy;
    if (!search.guided && search.rollout !== "first") this.machine.addCandidates();
    this.candidates = this.machine.options.slice(0, this.machine.optionsEnd);
    this.candidateCount = this.candidates.length / real.move.length;
    // The real streams' positions are the future, so nothing here may come from them.
    this.seed = batchSeed(real.seed, real.steps);
    this.lastStep = real.steps + real.searchDepth();
    this.valued = search.valued;
    this.isSolo = real.seats === 1 && !search.scored;
    this.dice.restart(this.seed);
  }

  get hasEnded(): boolean {
    return this.machine.over || this.machine.steps >= this.lastStep;
  }

  /** Starts a playout. Those of one number have the same secrets and the same draws. */
  deal(number: number): void {
    redealInto(this.machine, this.real, batchSeed(this.seed, number));
  }

  take(moves: number[], position: number): void {
    this.machine.pickMove(moves, position);
    this.machine.rehearse();
  }

  /** Takes one of the real position's moves, which a careless `redeal` may have made illegal. */
  takeFirst(moves: number[], position: number): void {
    const { machine } = this;
    machine.pickMove(moves, position);
    if (this.hasSecrets && !machine.allows())
      throw new Fault("policy", "/search/redeal", machine.steps);
    machine.rehearse();
  }

  /** Leaves the rollout policy's move in the machine, or a random one where it has none. */
  choose(): void {
    const { machine } = this;
    if (!machine.tryToChoose(this.policy) && !machine.chooseListed(true))
      throw new Fault("deadlock", "/verbs", machine.steps);
  }

  /** Plays on to the end, and notes the outcome. */
  finish(): void {
    const { machine, outcome } = this;
    while (!this.hasEnded) {
      if (!this.guess()) this.choose();
      machine.rehearse();
    }
    for (let seat = 0; seat < machine.seats; seat++) {
      machine.me = seat;
      outcome.scores[seat] = this.scores.add(this.readScore());
      if (this.valued) outcome.values[seat] = this.values.add(machine.standing());
    }
  }

  /** Counts a playout that faulted as the worst for everyone. Any other error is thrown on. */
  abandon(error: unknown): void {
    if (!(error instanceof Fault || (error instanceof Trap && error.code !== "gave_up")))
      throw error;
    this.outcome.scores.fill(this.scores.add(Math.min(this.scores.low, -1)));
    this.outcome.values.fill(Number.isFinite(this.values.low) ? this.values.low : 0);
  }

  /** What a point of `value` is worth in points of score, by the values seen so far. */
  get valueRate(): number {
    return this.values.width > 0 ? VALUE_WEIGHT / this.values.width : 0;
  }

  /** How far apart the best and the worst outcome so far can be. */
  get spread(): number {
    return this.scores.width + (this.values.width > 0 ? VALUE_WEIGHT : 0);
  }

  /** Draws candidates until one is legal. That is as fair as listing all, and mostly far quicker. */
  private guess(): boolean {
    const { machine, candidateCount } = this;
    if (machine.asking()) return false;
    for (let tries = (candidateCount + 1) >> 1; tries > 0; tries--) {
      machine.pickMove(this.candidates, machine.policyStream.below(candidateCount));
      if (machine.allows()) return true;
    }
    return false;
  }

  private readScore(): number {
    const { machine } = this;
    if (!machine.over) return this.valued ? 0 : machine.score();
    return this.isSolo && !machine.won ? -1 : machine.score();
  }
}

/** A number that changes whenever one of the game's streams is drawn from. */
export function drawMark({ streams }: Machine): number {
  let mark = 0;
  for (let i = 0; i < streams.length; i++) mark += (streams[i] as Stream).position;
  return mark;
}

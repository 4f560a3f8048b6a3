/**
 * Monte Carlo tree search by upper confidence bounds. Positions that the seat to move cannot tell
 * apart share one fork. Where there is neither luck nor a secret, it proves the results that it can.
 */

import { Fault } from "../runtime/errors.ts";
import { knowledgeKeys } from "./knowledge.ts";
import { drawMark, type Outcome, type Playouts } from "./playouts.ts";

/** How much doubt counts, where outcomes run from 0 to 1. */
const EXPLORATION = 0.4;
/** The tree stops growing once it holds this many moves. */
const MAX_TREE_MOVES = 2_000_000;

/** The outcome under best play, and how many steps away it is. */
interface Proof extends Outcome {
  steps: number;
}

/** A position with its legal moves. */
interface Fork {
  seat: number;
  moves: number[];
  /** The moves that have been tried, starting from the one at `first`. */
  branches: Branch[];
  count: number;
  first: number;
  visits: number;
  /** Its best move, once that is proven. */
  best: Branch | null;
}

/** A move, and the sums of its outcomes for the seat that makes it. */
class Branch {
  readonly position: number;
  visits = 0;
  score = 0;
  value = 0;
  /** One over the square root of `visits`. */
  doubt = 0;
  /** Where it leads if that is sure. */
  next: Fork | null = null;
  proof: Proof | null = null;

  constructor(position: number) {
    this.position = position;
  }
}

/** Close to log2, and unlike `Math.log` the same on every engine. */
function roughLog(count: number): number {
  const whole = 31 - Math.clz32(count);
  return whole + count / (1 << whole) - 1;
}

export class Tree {
  private readonly playouts: Playouts;
  private readonly root: Fork;
  private readonly known = new Map<number, Fork>();
  private readonly knowledgeKey: () => number;
  /** The score that nothing beats, where that is known. */
  private readonly topScore: number | null;
  /** The way of the present playout, up to `depth`. */
  private readonly forks: Fork[] = [];
  private readonly taken: Branch[] = [];
  private depth = 0;
  private size = 0;

  constructor(playouts: Playouts, moves: number[]) {
    this.playouts = playouts;
    this.knowledgeKey = knowledgeKeys(playouts.machine);
    this.topScore = playouts.real.spec.meta.search.scored ? null : 1;
    this.root = this.fork(playouts.real.me, moves);
  }

  /** The position of the best move after this many playouts, or fewer if they prove it. */
  search(budget: number): number {
    const { playouts, root } = this;
    for (let deal = 0; deal < budget; deal++) {
      let outcome = playouts.outcome;
      playouts.deal(deal);
      try {
        outcome = this.descend();
      } catch (error) {
        playouts.abandon(error);
      }
      this.backUp(outcome);
      if (root.best) return root.best.position;
    }
    return this.mostTrusted(root).position;
  }

  private fork(seat: number, moves: number[]): Fork {
    const count = moves.length / this.playouts.machine.move.length;
    if (count === 0) throw new Fault("deadlock", "/verbs", this.playouts.machine.steps);
    this.size += count;
    return {
      seat,
      moves,
      branches: [],
      count,
      first: this.playouts.dice.below(count),
      visits: 0,
      best: null,
    };
  }

  /** Follows the tree to a move that is new or proven, and plays on from there. */
  private descend(): Outcome {
    const { playouts } = this;
    const { machine } = playouts;
    this.depth = 0;
    for (let fork: Fork | null = this.root; fork; ) {
      const branch: Branch = fork.best ?? this.select(fork);
      this.forks[this.depth] = fork;
      this.taken[this.depth++] = branch;
      if (branch.proof) return branch.proof;
      const mark = drawMark(machine);
      if (fork === this.root) playouts.takeFirst(fork.moves, branch.position);
      else playouts.take(fork.moves, branch.position);
      const isSure = !playouts.hasSecrets && drawMark(machine) === mark;
      if (isSure && machine.over) {
        playouts.finish();
        const { scores, values } = playouts.outcome;
        branch.proof = { scores: scores.slice(), values: values.slice(), steps: 1 };
        return branch.proof;
      }
      fork = branch.visits === 0 || playouts.hasEnded ? null : (branch.next ?? this.locate());
      if (isSure) branch.next = fork;
    }
    playouts.finish();
    return playouts.outcome;
  }

  /** The fork of the machine's position; null if it is new and the tree is full. */
  private locate(): Fork | null {
    const { machine } = this.playouts;
    const key = this.knowledgeKey();
    const known = this.known.get(key);
    if (known || this.size >= MAX_TREE_MOVES) return known ?? null;
    const fork = this.fork(machine.me, machine.legalMoves());
    this.known.set(key, fork);
    return fork;
  }

  /** A move's mean outcome, or its proven one. */
  private worth({ proof, score, value, visits }: Branch, seat: number, rate: number): number {
    if (proof) return (proof.scores[seat] as number) + rate * (proof.values[seat] as number);
    return (score + rate * value) / visits;
  }

  private select(fork: Fork): Branch {
    const { branches, seat } = fork;
    if (branches.length < fork.count) {
      const branch = new Branch((fork.first + branches.length) % fork.count);
      branches.push(branch);
      return branch;
    }
    const rate = this.playouts.valueRate;
    const daring = EXPLORATION * (this.playouts.spread || 1) * Math.sqrt(roughLog(fork.visits));
    let best = branches[0] as Branch;
    let highest = Number.NEGATIVE_INFINITY;
    for (let i = 0; i < branches.length; i++) {
      const branch = branches[i] as Branch;
      // The root learns nothing more of a proven move. A fork below must pass its worth up.
      if (branch.proof && fork === this.root) continue;
      const bound = this.worth(branch, seat, rate) + (branch.proof ? 0 : daring * branch.doubt);
      if (bound <= highest) continue;
      highest = bound;
      best = branch;
    }
    return best;
  }

  /** Adds an outcome along the way taken. */
  private backUp(outcome: Outcome): void {
    for (let i = this.depth - 1; i >= 0; i--) {
      const fork = this.forks[i] as Fork;
      const branch = this.taken[i] as Branch;
      fork.visits++;
      branch.doubt = 1 / Math.sqrt(++branch.visits);
      branch.score += outcome.scores[fork.seat] as number;
      branch.value += outcome.values[fork.seat] as number;
      const below = branch.proof ? null : branch.next?.best?.proof;
      if (below) branch.proof = { ...below, steps: below.steps + 1 };
      if (branch.proof) fork.best ??= this.provenBest(fork, branch);
    }
  }

  /** A fork's best move, if the proof of `latest` has settled that. */
  private provenBest(fork: Fork, latest: Branch): Branch | null {
    if (latest.proof?.scores[fork.seat] === this.topScore) return latest;
    const isOpen = fork.branches.length < fork.count || fork.branches.some(({ proof }) => !proof);
    return isOpen ? null : this.mostTrusted(fork);
  }

  /** The most tried open move, unless a proven one is better. */
  private mostTrusted({ branches, seat }: Fork): Branch {
    const rate = this.playouts.valueRate;
    const lead = (a: Branch, b: Branch) => this.worth(a, seat, rate) - this.worth(b, seat, rate);
    const [open] = branches
      .filter(({ proof }) => !proof)
      .sort((a, b) => b.visits - a.visits || lead(b, a));
    // Of equal results it hastens a win and puts off anything else, which leaves room for mistakes.
    const haste = ({ proof }: Branch) =>
      (proof?.steps ?? 0) * ((proof?.scores[seat] ?? 0) > 0 ? 1 : -1);
    const [proven] = branches
      .filter(({ proof }) => proof)
      .sort((a, b) => lead(b, a) || haste(a) - haste(b));
    return (proven && (!open || lead(proven, open) > 0) ? proven : open) as Branch;
  }
}

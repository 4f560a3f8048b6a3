/** What each piece of a spec does, however deeply, and the order in which pieces use each other. */

import { reject } from "../runtime/errors.ts";

export const CHANGES = 1;
export const EMITS = 2;
export const DRAWS = 4;
export const DRAWS_FOR_POLICY = 8;
export const READS_STATE = 16;
export const READS_HIDDEN = 32;
export const READS_ME = 64;
export const ASKS = 128;
/** Changes state that is not hidden. */
export const CHANGES_OPEN = 256;

/** What each kind of place forbids. */
export const PURE = CHANGES | EMITS | DRAWS | DRAWS_FOR_POLICY;
export const SHOWN = PURE | READS_HIDDEN;
export const CONSTANT = PURE | READS_STATE;

const WORDING: [effect: number, wording: string][] = [
  [CHANGES, "change state"],
  [CHANGES_OPEN, "change state that is not hidden"],
  [ASKS, "ask"],
  [EMITS, "emit"],
  [DRAWS, "draw"],
  [DRAWS_FOR_POLICY, "draw from policy"],
  [READS_ME, "read me"],
  [READS_HIDDEN, "read hidden state"],
  [READS_STATE, "read state"],
];

/** One piece of a spec: a block, an expression, a cell. */
export class Usage {
  readonly at: string;
  private readonly forbidden: number;
  isPublic = false;
  /** Its own until the graph is solved, then those of all that it uses too. */
  effects = 0;
  /** What it uses, and where first. */
  readonly uses = new Map<Usage, string>();
  /** The names of the state that it reads or changes directly. */
  readonly variables = new Set<string>();

  constructor(at: string, forbidden: number) {
    this.at = at;
    this.forbidden = forbidden;
  }

  does(effects: number, at: string): void {
    const [, wording] = WORDING.find(([effect]) => effect & effects & this.forbidden) ?? [];
    if (wording) reject(at, `this may not ${wording}, however deeply`);
    this.effects |= this.isPublic ? effects & ~READS_HIDDEN : effects;
  }

  use(other: Usage, at: string): void {
    if (!this.uses.has(other)) this.uses.set(other, at);
  }
}

/** Puts each node after all that it needs, without recursion, since chains may be very long. */
export function dependencyOrder<T>(
  nodes: Iterable<T>,
  needs: (node: T) => Iterable<T>,
  onCycle: (node: T) => never,
): T[] {
  const order: T[] = [];
  const finished = new Map<T, boolean>();
  const stack: [T, Iterator<T>][] = [];
  const visit = (node: T) => {
    if (finished.get(node) === false) onCycle(node);
    if (finished.has(node)) return;
    finished.set(node, false);
    stack.push([node, needs(node)[Symbol.iterator]()]);
  };
  for (const root of nodes) {
    visit(root);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const next = top[1].next();
      if (!next.done) visit(next.value);
      else {
        stack.pop();
        finished.set(top[0], true);
        order.push(top[0]);
      }
    }
  }
  return order;
}

export class EffectGraph {
  private readonly usages: Usage[] = [];
  private readonly nested = new Map<Usage, string>();

  add(at: string, forbidden: number): Usage {
    const usage = new Usage(at, forbidden);
    this.usages.push(usage);
    return usage;
  }

  /** Notes a call that does not stand alone. */
  nestCall(callee: Usage, at: string): void {
    if (!this.nested.has(callee)) this.nested.set(callee, at);
  }

  /** Spreads effects to all users, refuses what is forbidden, and gives the dependency order. */
  solve(): Usage[] {
    const order = dependencyOrder(
      this.usages,
      (usage) => usage.uses.keys(),
      ({ at }) => reject(at, "this uses itself, however deeply"),
    );
    for (const usage of order) for (const [used, at] of usage.uses) usage.does(used.effects, at);
    for (const [callee, at] of this.nested) {
      if (callee.effects & (CHANGES | EMITS))
        reject(at, "a call that changes state or emits must stand alone");
    }
    return order;
  }
}

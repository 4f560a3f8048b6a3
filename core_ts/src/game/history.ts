/** The moves of a run. A clone shares its past with the run that it came from. */

import type { Move } from "../runtime/machine.ts";

export class History {
  private readonly earlier: History | null;
  /** How many of the earlier history's own words belong to this one. */
  private readonly shared: number;
  private readonly words: number[] = [];

  constructor(earlier: History | null) {
    const isEmpty = earlier !== null && earlier.words.length === 0;
    this.earlier = isEmpty ? earlier.earlier : earlier;
    this.shared = isEmpty ? earlier.shared : (earlier?.words.length ?? 0);
  }

  add(move: Move): void {
    for (let i = 0; i < move.length; i++) this.words.push(move[i] as number);
  }

  /** All moves, end to end. */
  moves(): number[] {
    const pieces = [this.words];
    for (let part: History = this; part.earlier; part = part.earlier)
      pieces.push(part.earlier.words.slice(0, part.shared));
    return pieces.reverse().flat();
  }
}

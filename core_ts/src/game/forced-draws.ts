/** The results that a scenario forces on one stream. */

import type { DrawScript, Forced } from "../runtime/random.ts";

/** Thrown at a forced result that the draw could never give. */
export class ImpossibleDraw extends Error {
  readonly at: string;

  constructor(at: string, message: string) {
    super(message);
    this.at = at;
  }
}

export class ForcedDraws implements DrawScript {
  readonly at: string;
  private readonly results: Forced[];
  private readonly tables: string[][];
  private used = 0;

  /** `tables` holds the row ids of every table. */
  constructor(at: string, results: Forced[], tables: string[][]) {
    this.at = at;
    this.results = results;
    this.tables = tables;
  }

  get left(): number {
    return this.results.length - this.used;
  }

  roll(low: number, high: number): number {
    const value = this.next();
    if (typeof value === "number" && value >= low && value <= high) return value;
    return this.refuse(`roll(${low}, ${high})`);
  }

  chance(num: number, den: number): boolean {
    const value = this.next();
    if ((value === 1 || value === true) && num > 0) return true;
    if ((value === 0 || value === false) && num < den) return false;
    return this.refuse(`chance(${num}, ${den})`);
  }

  pick(length: number, items: unknown[] | undefined, ids: string[] | undefined): number {
    const value = this.next();
    const position = typeof value === "string" && ids ? items?.indexOf(ids.indexOf(value)) : value;
    if (typeof position === "number" && position >= 0 && position < length) return position;
    return this.refuse(`a pick of these ${length}`);
  }

  weighted(weights: number[], ids: string[] | undefined): number {
    const value = this.next();
    const position =
      typeof value === "string"
        ? (ids?.indexOf(value) ?? this.rowAmong(weights.length, value))
        : value;
    if (typeof position === "number" && (weights[position] ?? 0) > 0) return position;
    return this.refuse(`weighted([${weights.slice(0, 20).join(", ")}])`);
  }

  /** Where the weights name no rows, the id is looked up in a table with a row for each. */
  private rowAmong(length: number, id: string): number | undefined {
    const fitting = this.tables.filter((rows) => rows.length === length);
    return [...fitting, ...this.tables].find((rows) => rows.includes(id))?.indexOf(id);
  }

  private next(): Forced {
    return this.results[this.used++] as Forced;
  }

  private refuse(draw: string): never {
    const value = JSON.stringify(this.results[this.used - 1]);
    throw new ImpossibleDraw(`${this.at}/${this.used - 1}`, `${draw} cannot give ${value}`);
  }
}

/** MINSTD streams, their seeding, and the draws that a spec can make. */

import { fault } from "./errors.ts";
import { extend, missing } from "./lists.ts";
import { spend } from "./meter.ts";

export const MODULUS = 2147483647;
const FNV_BASIS = 0x811c9dc5 | 0;

function fnv1a(start: number, text: string): number {
  let hash = start;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash;
}

function fnv1aDigit(start: number, digits: number): number {
  return Math.imul(start ^ (48 + ((digits | 0) % 10)), 0x01000193);
}

/** Hashes the decimal digits of a number, four at a time, without making a text of them. */
function fnv1aDigits(start: number, value: number): number {
  const high = Math.floor(value / 10_000);
  const low = (value - high * 10_000) | 0;
  let hash = high > 0 ? fnv1aDigits(start, high) : start;
  if (value >= 1000) hash = fnv1aDigit(hash, low / 1000);
  if (value >= 100) hash = fnv1aDigit(hash, low / 100);
  if (value >= 10) hash = fnv1aDigit(hash, low / 10);
  return fnv1aDigit(hash, low);
}

function positionOf(hash: number): number {
  let mixed = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return (((mixed ^ (mixed >>> 16)) >>> 0) % (MODULUS - 1)) + 1;
}

/** The seed of run `index` of a batch. */
export function batchSeed(baseSeed: number, index: number): number {
  return positionOf(fnv1aDigits(fnv1a(fnv1aDigits(FNV_BASIS, baseSeed), "#"), index));
}

/** A result that a scenario forces: a value, a position, or a row's id. */
export type Forced = number | boolean | string;

/** Stands in for a stream's next draws while it has results left. */
export interface DrawScript {
  readonly left: number;
  roll(low: number, high: number): number;
  chance(num: number, den: number): boolean;
  pick(length: number, items: unknown[] | undefined, ids: string[] | undefined): number;
  weighted(weights: number[], ids: string[] | undefined): number;
}

export class Stream {
  readonly name: string;
  position = 1;
  script: DrawScript | null = null;

  constructor(name: string) {
    this.name = name;
  }

  restart(seed: number): void {
    this.script = null;
    const position =
      this.name === "main"
        ? (seed < MODULUS ? seed : seed % MODULUS) || 1
        : positionOf(fnv1a(fnv1a(fnv1aDigits(FNV_BASIS, seed), ":"), this.name));
    this.position = position | 0;
  }

  /** Schrage's method: the product is split so that all of it stays within 32 bits. */
  below(bound: number): number {
    const high = (this.position / 44488) | 0;
    const low = (this.position - Math.imul(high, 44488)) | 0;
    const next = (Math.imul(low, 48271) - Math.imul(high, 3399)) | 0;
    this.position = (next + ((next >> 31) & 0x7fffffff)) | 0;
    return this.position % bound;
  }

  roll(low: number, high: number, site: number): number {
    const bound = checkBound(high - low + 1, site);
    return this.script?.left ? this.script.roll(low, high) : low + this.below(bound);
  }

  chance(num: number, den: number, site: number): boolean {
    checkBound(den, site);
    return this.script?.left ? this.script.chance(num, den) : this.below(den) < num;
  }

  /** `ids` names the rows, where the items are rows. */
  pick<T>(items: T[], site: number, ids?: string[]): T {
    if (items.length === 0) missing(site);
    return items[this.pickPosition(items.length, items, ids)] as T;
  }

  pickPosition(length: number, items?: unknown[], ids?: string[]): number {
    return this.script?.left ? this.script.pick(length, items, ids) : this.below(length | 0);
  }

  /** `ids` names the row behind each weight, where a script may need that. */
  weighted(weights: number[], site: number, ids?: string[]): number {
    let total = 0;
    for (const weight of weights) total += weight < 0 ? fault("domain", site) : weight;
    checkBound(total, site);
    if (this.script?.left) return this.script.weighted(weights, ids);
    let position = 0;
    for (let left = this.below(total); left >= 0; position++) left -= weights[position] as number;
    return position - 1;
  }

  /** Shuffles in place a list that nothing else holds. */
  shuffle<T>(items: T[], site: number): T[] {
    spend(4 * items.length, site);
    for (let i = items.length - 1; i > 0; i--) {
      const j = this.below(i + 1);
      const item = items[i] as T;
      items[i] = items[j] as T;
      items[j] = item;
    }
    return items;
  }

  bag<T>(items: T[], store: T[], site: number, copy?: (items: T[], site: number) => T[]): T {
    if (store.length === 0) {
      extend(store, this.shuffle(copy ? copy(items, site) : items.slice(), site), site);
    }
    return store.pop() ?? missing(site);
  }
}

function checkBound(bound: number, site: number): number {
  return bound >= 1 && bound < MODULUS ? bound : fault("domain", site);
}

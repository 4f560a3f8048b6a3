/** Sums the gains and losses of each resource by the line that made them. */

import type { Bookkeeper, Machine } from "../runtime/machine.ts";
import type { Account } from "./protocol.ts";

/** Exact sums that stay plain numbers for as long as they can. */
class Totals {
  readonly recent: Float64Array;
  private readonly earlier: bigint[];

  constructor(count: number) {
    this.recent = new Float64Array(count);
    this.earlier = Array.from(this.recent, BigInt);
  }

  /** Adds `a - b`. That may itself be beyond the int range, in a sum that only ever grows. */
  add(position: number, a: number, b: number): void {
    const sum = (this.recent[position] as number) + (a - b);
    if (Math.abs(sum) <= Number.MAX_SAFE_INTEGER) this.recent[position] = sum;
    else this.earlier[position] = (this.earlier[position] as bigint) + BigInt(a) - BigInt(b);
  }

  at(position: number): bigint {
    return (this.earlier[position] as bigint) + BigInt(this.recent[position] as number);
  }
}

export class Ledger implements Bookkeeper {
  private readonly machine: Machine;
  private readonly resources: string[];
  private readonly slots: string[];
  /** Every run starts alike. */
  private starts: number[] | null = null;
  private runs = 0;
  private readonly ends: Totals;
  /** The gains and then the losses of each site. A site assigns to one resource. */
  private readonly flows: Totals;
  private readonly owners: (string | null)[];

  constructor(machine: Machine) {
    const { meta, pointers } = machine.spec;
    this.machine = machine;
    this.resources = meta.state.filter(({ resource }) => resource).map(({ name }) => name);
    this.slots = this.resources.map((name) => `$${name}`);
    this.ends = new Totals(this.resources.length);
    this.flows = new Totals(2 * pointers.length);
    this.owners = pointers.map(() => null);
    // No flow has room at first, so each site's first change tells whose it is.
    machine.flows = this.flows.recent.fill(Number.POSITIVE_INFINITY);
    machine.bookkeeper = this;
  }

  openRun(): void {
    this.starts ??= this.slots.map((slot) => this.machine.readSlot(slot) as number);
    this.runs++;
  }

  closeRun(): void {
    const { ends, machine, slots } = this;
    for (let i = 0; i < slots.length; i++)
      ends.add(i, machine.readSlot(slots[i] as string) as number, 0);
  }

  book(resource: string, before: number, after: number, site: number): void {
    if (this.owners[site] === null) {
      this.owners[site] = resource;
      this.flows.recent.fill(0, 2 * site, 2 * site + 2);
    }
    if (after >= before) this.flows.add(2 * site, after, before);
    else this.flows.add(2 * site + 1, before, after);
  }

  toJson(): Record<string, Account> {
    const accounts = this.resources.map((name, i) => {
      const start = BigInt(this.starts?.[i] ?? 0) * BigInt(this.runs);
      return [
        name,
        { start: String(start), end: String(this.ends.at(i)), lines: this.lines(name) },
      ];
    });
    return Object.fromEntries(accounts);
  }

  private lines(resource: string): Account["lines"] {
    const lines = this.machine.spec.pointers.flatMap((pointer, site) => {
      if (this.owners[site] !== resource) return [];
      const totals = [this.flows.at(2 * site), this.flows.at(2 * site + 1)];
      return totals.some(Boolean) ? [[pointer, totals.map(String)]] : [];
    });
    return Object.fromEntries(lines);
  }
}

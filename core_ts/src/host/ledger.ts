/** Sums the gains and losses of each resource by the line that made them. */

import type { Bookkeeper, Machine } from "../runtime/machine.ts";
import type { Reply } from "./requests.ts";

/** An exact sum that stays a plain number for as long as it can. */
class Total {
  private recent = 0;
  private earlier = BigInt(0);

  /** Adds `a - b`, which may itself be beyond the int range. */
  add(a: number, b: number): void {
    const sum = this.recent + (a - b);
    if (Number.isSafeInteger(a - b) && Number.isSafeInteger(sum)) this.recent = sum;
    else this.earlier += BigInt(a) - BigInt(b);
  }

  toString(): string {
    return String(this.earlier + BigInt(this.recent));
  }
}

interface Account {
  start: Total;
  end: Total;
  lines: Map<number, [gains: Total, losses: Total]>;
}

export class Ledger {
  private readonly machine: Machine;
  private readonly accounts = new Map<string, Account>();

  constructor(machine: Machine) {
    this.machine = machine;
    for (const { name, resource } of machine.spec.meta.state) {
      if (resource)
        this.accounts.set(name, { start: new Total(), end: new Total(), lines: new Map() });
    }
    machine.bookkeeper = this.book;
  }

  /** Adds what each resource holds now to its `start` or `end`. */
  count(side: "start" | "end"): void {
    for (const [name, account] of this.accounts) {
      account[side].add(this.machine.readSlot(`$${name}`) as number, 0);
    }
  }

  private readonly book: Bookkeeper = (resource, before, after, site) => {
    if (before === after) return;
    const { lines } = this.accounts.get(resource) as Account;
    let line = lines.get(site);
    if (!line) {
      line = [new Total(), new Total()];
      lines.set(site, line);
    }
    if (after > before) line[0].add(after, before);
    else line[1].add(before, after);
  };

  toJson(): Reply {
    const { pointers } = this.machine.spec;
    const accounts = [...this.accounts].map(([name, { start, end, lines }]) => {
      const byPointer = [...lines].map(([site, totals]) => [pointers[site], totals.map(String)]);
      return [
        name,
        { start: String(start), end: String(end), lines: Object.fromEntries(byPointer) },
      ];
    });
    return Object.fromEntries(accounts);
  }
}

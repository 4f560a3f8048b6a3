/** Tells positions apart by what the seat to move knows of them. */

import { orNull } from "../runtime/errors.ts";
import type { Machine } from "../runtime/machine.ts";

/** Two 32-bit hashes side by side, since one would collide within a large tree. */
class Fingerprint {
  private a = 1;
  private b = 2;

  get key(): number {
    return (this.a >>> 11) * 0x100000000 + (this.b >>> 0);
  }

  add(value: unknown): void {
    if (typeof value === "string") {
      this.mix(value.length);
      for (let i = 0; i < value.length; i++) this.mix(value.charCodeAt(i));
    } else if (Array.isArray(value)) {
      this.mix(value.length);
      for (let i = 0; i < value.length; i++) this.add(value[i]);
    } else if (typeof value === "object" && value !== null) this.add(Object.values(value));
    else this.mix(Number(value));
  }

  mix(value: number): void {
    const word = (value | 0) === value ? value : value ^ Math.floor(value / 0x100000000);
    this.a = Math.imul(this.a ^ word, 0x85ebca6b) + 1;
    this.a ^= this.a >>> 15;
    this.b = Math.imul(this.b + word, 0xc2b2ae35) + 1;
    this.b ^= this.b >>> 13;
  }
}

/** A number for what the mover observes and may do. It lists the machine's options. */
export function knowledgeKey(machine: Machine): number {
  const { state, derived } = machine.spec.meta;
  const print = new Fingerprint();
  print.add([machine.me, machine.over]);
  for (const { name, hidden, own } of state) {
    const value = machine.readSlot(`$${name}`);
    if (own) print.add((value as unknown[])[machine.me]);
    else if (!hidden) print.add(value);
  }
  for (const one of derived) if (one.public) print.add(orNull(() => machine.readout(one.name)));
  for (const asked of machine.questions) print.add(asked.seat === machine.me ? asked : asked.verb);
  if (!machine.over) print.add(machine.legalMoves());
  return print.key;
}

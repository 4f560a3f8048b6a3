/** Tells positions apart by what the seat to move knows of them. */

import { orNull } from "../runtime/errors.ts";
import type { Machine } from "../runtime/machine.ts";
import type { StateMeta } from "../runtime/meta.ts";

/** Two 32-bit hashes side by side, since one would collide within a large tree. */
class Fingerprint {
  private a = 1;
  private b = 2;

  get key(): number {
    return (this.a >>> 11) * 0x100000000 + (this.b >>> 0);
  }

  add(value: unknown): void {
    if (typeof value === "number") this.mix(value);
    else if (typeof value === "string") {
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

/**
 * Makes a function that gives a number for the step, and for what the mover observes then. Where
 * there are secrets, the legal moves tell it more, so they count too.
 */
export function knowledgeKeys(machine: Machine): () => number {
  const { state, derived } = machine.spec.meta;
  const slots = (fields: StateMeta[]) => fields.map(({ name }) => `$${name}`);
  const open = slots(state.filter(({ hidden }) => !hidden));
  const own = slots(state.filter((field) => field.own));
  const hasSecrets = open.length < state.length;
  const revealed = derived.filter((value) => hasSecrets && value.public);
  return () => {
    const { me, steps, questions } = machine;
    const print = new Fingerprint();
    print.mix(me);
    print.mix(steps);
    for (const slot of open) print.add(machine.readSlot(slot));
    for (const slot of own) print.add((machine.readSlot(slot) as unknown[])[me]);
    for (const { name } of revealed) print.add(orNull(() => machine.readout(name)));
    for (const asked of questions) print.add(asked.seat === me || !hasSecrets ? asked : asked.verb);
    if (hasSecrets) print.add(machine.legalMoves());
    return print.key;
  };
}
